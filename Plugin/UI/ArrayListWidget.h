#pragma once

#include <pqStringVectorPropertyWidget.h>

namespace vkern::ui
{

/// Extends ParaView's array list, so that ticking "(all)" unticks the named arrays, and vice versa.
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
