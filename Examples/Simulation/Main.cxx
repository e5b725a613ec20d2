// A small MPI simulation that hands each step to a Catalyst script.
//   mpiexec -n 4 Simulation SCRIPT [STEPS] [POINTS_PER_SIDE]
#include "Growth.h"

#include <VolumeKernelsDeviceArray.h>

#include <vtkImageData.h>
#include <vtkInSituInitializationHelper.h>
#include <vtkInSituPipelinePython.h>
#include <vtkPVTrivialProducer.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkVersionMacros.h>

#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <string>

namespace
{

using InSitu = vtkInSituInitializationHelper;

constexpr double kTimeStep = 0.5;

/// A rank's points. Neighbours share a layer.
struct Part
{
  std::array<int, 3> first;
  std::array<int, 3> size;
};

Part partOf(int rank, int ranks, int side)
{
  int cuts[3] = {};
  MPI_Dims_create(ranks, 3, cuts);
  Part part{};
  for (int axis = 2; axis >= 0; rank /= cuts[2 - axis], --axis)
  {
    const int count = cuts[2 - axis];
    part.first[axis] = (side - 1) * (rank % count) / count;
    part.size[axis] = (side - 1) * (rank % count + 1) / count - part.first[axis] + 1;
  }
  return part;
}

std::vector<float> seedOf(const Part& part, int side)
{
  std::array<std::vector<double>, 3> factors;
  for (int axis = 0; axis < 3; ++axis)
  {
    for (int index = part.first[axis]; index < part.first[axis] + part.size[axis]; ++index)
    {
      const double distance = index / (side - 1.0) - 0.4;
      factors[axis].push_back(
        std::exp(-20 * distance * distance) * (0.8 + 0.1 * std::sin(0.7 * index)));
    }
  }
  std::vector<float> seed;
  for (const double z : factors[2])
  {
    for (const double y : factors[1])
    {
      for (const double x : factors[0])
      {
        seed.push_back(static_cast<float>(x * y * z));
      }
    }
  }
  return seed;
}

/// As Catalyst 2 delivers a mesh: partitions that start at index zero, and no whole extent.
vtkSmartPointer<vtkPartitionedDataSet> meshOf(const Part& part, vtkDataArray* density)
{
  vtkNew<vtkImageData> image;
  image->SetDimensions(part.size.data());
  image->SetOrigin(part.first[0], part.first[1], part.first[2]);
  image->GetPointData()->SetScalars(density);
  const auto mesh = vtkSmartPointer<vtkPartitionedDataSet>::New();
  mesh->SetPartition(0, image);
  return mesh;
}

void run(const std::string& script, int steps, int side)
{
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const Part part = partOf(rank, ranks, side);
  Growth growth(seedOf(part, side), part.size);

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 5, 0) // ParaView 6
  InSitu::Initialize(MPI_Comm_c2f(MPI_COMM_WORLD), /*python_paths=*/{});
#else
  InSitu::Initialize(MPI_Comm_c2f(MPI_COMM_WORLD));
#endif
  {
    auto* proxies = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
    const auto channel = vtk::TakeSmartPointer(
      vtkSMSourceProxy::SafeDownCast(proxies->NewProxy("sources", "PVTrivialProducer")));
    InSitu::SetProducer("grid", channel);
    vtkNew<vtkInSituPipelinePython> pipeline; // without a name, it runs at every step
    pipeline->SetFileName(script.c_str());
    InSitu::AddPipeline(pipeline);
    for (int step = 0; step < steps; ++step)
    {
      growth.step();
      vtkPVTrivialProducer::SafeDownCast(channel->GetClientSideObject())
        ->SetOutput(meshOf(part, growth.array()), step * kTimeStep);
      InSitu::MarkProducerModified(channel);

      const VolumeKernelsGpuUsage before = VolumeKernelsGetGpuUsage();
      const double start = MPI_Wtime();
      InSitu::ExecutePipelines(step, step * kTimeStep);
      const VolumeKernelsGpuUsage after = VolumeKernelsGetGpuUsage();
      if (rank == 0)
      {
        std::printf("step %d: %.2f ms, %ld bytes up, %ld down, %ld on the GPU\n", step,
          1e3 * (MPI_Wtime() - start), after.uploaded - before.uploaded,
          after.downloaded - before.downloaded, after.held);
        std::fflush(stdout);
      }
    }
  }
  InSitu::Finalize();
}

} // namespace

int main(int count, char* arguments[])
{
  MPI_Init(&count, &arguments);
  try
  {
    if (count < 2)
    {
      throw std::invalid_argument("usage: Simulation SCRIPT [STEPS] [POINTS_PER_SIDE]");
    }
    run(arguments[1], count > 2 ? std::stoi(arguments[2]) : 10,
      count > 3 ? std::stoi(arguments[3]) : 64);
  }
  catch (const std::exception& error)
  {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
