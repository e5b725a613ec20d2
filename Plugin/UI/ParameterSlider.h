// Adapts ParaView's slider and number field to parameters that span many orders of magnitude.
#pragma once

#include "Labels.h"

#include <pqDoubleSliderWidget.h>
#include <pqPropertyWidget.h>

#include <QHBoxLayout>

namespace vkern::ui
{

struct SliderScale
{
  bool isLogarithmic;
  double lowest;
  double highest;
};

/// Shows a slider on a linear or logarithmic scale. A typed number may lie beyond the slider's
/// ends.
class ParameterSlider : public pqDoubleSliderWidget
{
public:
  ParameterSlider(const SliderScale& scale, QWidget* parent)
    : pqDoubleSliderWidget(parent)
    , scale_(scale)
  {
    setSliderRange(0, kSteps);
    auto* row = static_cast<QBoxLayout*>(layout()); // it favours the number by default
    row->setStretch(0, 3);
    row->setStretch(1, 2);
  }

  void setEnds(double first, double second)
  {
    scale_ = { scale_.isLogarithmic, qMin(first, second), qMax(first, second) };
    updateSlider();
  }

protected:
  int valueToSliderPos(double value) override
  {
    const double first = placeOf(scale_.lowest);
    const double share = (placeOf(value) - first) / (placeOf(scale_.highest) - first);
    return share > 0 ? qRound(kSteps * qMin(share, 1.0)) : 0;
  }

  double sliderPosToValue(int position) override
  {
    const double first = placeOf(scale_.lowest);
    const double place = first + (placeOf(scale_.highest) - first) * position / kSteps;
    return roundedForDragging(scale_.isLogarithmic ? std::exp(place) : place);
  }

private:
  static constexpr int kSteps = 120;

  double placeOf(double value) const { return scale_.isLogarithmic ? std::log(value) : value; }

  SliderScale scale_;
};

/// Links a ParameterSlider to one property.
class ParameterWidget : public pqPropertyWidget
{
public:
  ParameterWidget(
    vtkSMProxy* proxy, vtkSMProperty* property, const SliderScale& scale, QWidget* parent)
    : pqPropertyWidget(proxy, parent)
    , slider_(new ParameterSlider(scale, this))
  {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(slider_);
    setChangeAvailableAsChangeFinished(false);
    addPropertyLink(slider_, "value", SIGNAL(valueChanged(double)), property);
    connect(slider_, &pqDoubleSliderWidget::valueEdited, this, &pqPropertyWidget::changeFinished);
  }

  ParameterSlider* slider() const { return slider_; }

private:
  ParameterSlider* slider_;
};

} // namespace vkern::ui
