// Brings a filter's table to the client from whichever server holds it.
#pragma once

#include <QList>
#include <QVariantHash>

class vtkSMProxy;

namespace vkern::ui
{

/// Each row maps the columns' names to numbers or text.
using Rows = QList<QVariantHash>;

/// Returns the table that the filter's output `port` holds now. It does not execute the filter.
Rows fetchRows(vtkSMProxy* filter, int port);

} // namespace vkern::ui
