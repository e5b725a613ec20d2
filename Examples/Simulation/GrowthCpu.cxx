#include "Growth.h"

#include <vtkFloatArray.h>

#include <algorithm>

Growth::Growth(const std::vector<float>& seed, const std::array<int, 3>& size)
  : size_(size)
  , count_(seed.size())
  , density_(new float[count_])
{
  std::copy(seed.begin(), seed.end(), density_);
}

Growth::~Growth()
{
  delete[] density_;
}

void Growth::step()
{
  std::transform(density_, density_ + count_, density_, grown);
}

vtkSmartPointer<vtkDataArray> Growth::array() const
{
  const auto array = vtkSmartPointer<vtkFloatArray>::New();
  array->SetName("Density");
  array->SetArray(density_, vtkIdType{ size_[0] } * size_[1] * size_[2], 1);
  return array;
}
