// Brings a filter's table to the client, from whichever server it lies on.
#pragma once

#include <QList>
#include <QVariantHash>

class vtkSMProxy;

namespace vkern::ui
{

/// Each row maps the columns' names to numbers or text.
using Rows = QList<QVariantHash>;

/// As it is: this executes nothing.
Rows fetchRows(vtkSMProxy* filter, int port);

} // namespace vkern::ui
