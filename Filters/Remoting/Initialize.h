#pragma once

namespace vkern
{

/// Prepares the ParaView process that has loaded the plugin.
void initializeInParaView();

} // namespace vkern
