#include "ArrayListWidget.h"

#include <pqCoreUtilities.h>
#include <pqTimer.h>
#include <vtkCommand.h>
#include <vtkSMStringVectorProperty.h>

#include <algorithm>

namespace vkern::ui
{

ArrayListWidget::ArrayListWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
  : pqStringVectorPropertyWidget(property, proxy, parent)
  , names_(property)
{
  // The list ignores its property while it is handling a click.
  auto* timer = new pqTimer(this);
  timer->setSingleShot(true);
  connect(timer, &QTimer::timeout, this, &ArrayListWidget::untickOthers);
  connect(this, &pqPropertyWidget::changeAvailable, this, [this] { isClicked_ = true; });
  pqCoreUtilities::connect(
    property, vtkCommand::UncheckedPropertyModifiedEvent, timer, SLOT(start()));
  untickOthers();
}

// If a script or a state file sets names beside "(all)", only the names count, as in the filter.
void ArrayListWidget::untickOthers()
{
  const std::string all = "(all)";
  auto* property = vtkSMStringVectorProperty::SafeDownCast(names_);
  std::vector<std::string> names(property->GetNumberOfUncheckedElements());
  for (unsigned int index = 0; index < names.size(); ++index)
  {
    names[index] = property->GetUncheckedElement(index);
  }
  const auto others = std::remove(names.begin(), names.end(), all);
  const bool hasAll = others != names.end();
  names.erase(others, names.end());
  const bool keepsAll = hasAll && (names.empty() || (isClicked_ && !hadAll_));
  if (hasAll && !names.empty())
  {
    property->SetUncheckedElements(keepsAll ? std::vector{ all } : names);
  }
  hadAll_ = keepsAll;
  isClicked_ = false;
}

} // namespace vkern::ui
