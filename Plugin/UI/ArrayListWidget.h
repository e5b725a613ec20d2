#pragma once

#include <pqStringVectorPropertyWidget.h>

namespace vkern::ui
{

/// ParaView's list of arrays, in which "(all)" and the names of arrays untick each other.
class ArrayListWidget : public pqStringVectorPropertyWidget
{
public:
  ArrayListWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent);

private:
  void untickOthers();

  vtkSMProperty* names_;
  bool hadAll_ = false;
  bool isClicked_ = false;
};

} // namespace vkern::ui
