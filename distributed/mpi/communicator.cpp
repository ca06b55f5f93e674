#include "distributed/mpi/communicator.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace troika::mpi {
namespace {

template <typename T, typename Query, typename... Args>
T answer(Query query, Args... arguments) {
  T result{};
  require(query(arguments..., &result));
  return result;
}

int local_rank_in(MPI_Comm comm) {
  const OwnedComm node{answer<MPI_Comm>(MPI_Comm_split_type, comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL)};
  return answer<int>(MPI_Comm_rank, MPI_Comm{node});
}

Grid grid_for(int rank, int size) {
  int columns = 1;
  for (int side = 1; side * side <= size; ++side) columns = size % side == 0 ? side : columns;
  return {size / columns, columns, rank / columns, rank % columns};
}

/// The node's ranks take turns among the devices that are like the backend's first.
Device device_for(const std::string& spec, int local_rank) {
  if (spec == "cpu" || spec.find(':') != std::string::npos) return open_device(spec);
  const std::vector<DeviceInfo> devices = list_devices().devices;
  const auto first = std::ranges::find_if(devices, [&](const DeviceInfo& device) {
    return spec == "auto" ? device.kind == DeviceKind::gpu : name_of(device.backend) == spec;
  });
  if (first == devices.end()) return open_device(spec);
  std::vector<std::string> alike;
  for (const DeviceInfo& device : devices) {
    if (device.backend == first->backend && device.kind == first->kind) alike.push_back(device.id);
  }
  return open_device(alike[local_rank % alike.size()]);
}

/// Asks the MPI that is running, which need not be the one that this was built with.
bool takes_cuda_memory() {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() != 0;
}

std::shared_ptr<State> state_of(MPI_Comm comm, const CommunicatorOptions& options) {
  if (answer<int>(MPI_Initialized) == 0 || answer<int>(MPI_Finalized) != 0)
    refuse("mpi::Communicator: MPI is not running; call MPI_Init first");
  if (comm == MPI_COMM_NULL) refuse("mpi::Communicator: the communicator is MPI_COMM_NULL");
  try {
    return std::make_shared<State>(comm, options);
  } catch (...) {
    if (!options.aborts) throw;
    abort_with_current(comm);
  }
}

}  // namespace

void require(int status) {
  if (status == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error{ErrorCode::driver_failed, fmt::format("MPI failed: {}", text.substr(0, length))};
}

OwnedComm::~OwnedComm() {
  int is_over = 0;
  MPI_Finalized(&is_over);
  if (is_over == 0) MPI_Comm_free(&comm_);
}

void abort_with_current(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  try {
    throw;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "troika: rank %d: %s\n", rank, error.what());
  } catch (...) {
    std::fprintf(stderr, "troika: rank %d: an exception of an unknown type\n", rank);
  }
  MPI_Abort(comm, 1);
  std::_Exit(1);
}

void abort_on_error(MPI_Comm communicator, const std::function<void()>& body) {
  try {
    body();
  } catch (...) {
    abort_with_current(communicator);
  }
}

State::CommunicatorState(MPI_Comm given, const CommunicatorOptions& options)
    : all{answer<MPI_Comm>(MPI_Comm_dup, given)},
      rank{answer<int>(MPI_Comm_rank, given)},
      size{answer<int>(MPI_Comm_size, given)},
      local_rank{local_rank_in(all)},
      grid{grid_for(rank, size)},
      grid_row{answer<MPI_Comm>(MPI_Comm_split, MPI_Comm{all}, grid.row, grid.column)},
      grid_column{answer<MPI_Comm>(MPI_Comm_split, MPI_Comm{all}, grid.column, grid.row)},
      queue{options.queue ? *options.queue : Queue{device_for(options.backend, local_rank)}},
      transfers{queue.device()},
      is_direct{
          queue.device().backend() == Backend::cpu ||
          (queue.device().backend() == Backend::cuda && options.is_cuda_aware.value_or(takes_cuda_memory()))},
      aborts{options.aborts} {}

std::vector<std::int64_t> State::gather(std::span<const std::int64_t> own) const {
  std::vector<std::int64_t> values(own.size() * size);
  const auto count = static_cast<int>(own.size());
  require(MPI_Allgather(own.data(), count, MPI_INT64_T, values.data(), count, MPI_INT64_T, all));
  return values;
}

void State::require_same(std::string_view operation, std::string_view what,
                         std::span<const std::int64_t> own) const {
  const std::vector<std::int64_t> values = gather(own);
  for (int other = 1; other < size; ++other) {
    if (!std::equal(values.data(), values.data() + own.size(), values.data() + other * own.size()))
      refuse("{}: ranks 0 and {} differ in {}", operation, other, what);
  }
}

std::vector<std::int64_t> State::starts_of(std::int64_t length) const {
  std::vector<std::int64_t> starts = gather({&length, 1});
  starts.push_back(0);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::int64_t{0});
  return starts;
}

void State::require_on_device(std::string_view operation, std::string_view name, const Array& array) const {
  if (array.device() == queue.device()) return;
  refuse("{}: {} is on {}, but this rank's device is {}", operation, name, array.device().info().id,
         queue.device().info().id);
}

Communicator::Communicator(MPI_Comm communicator, const CommunicatorOptions& options)
    : state_{state_of(communicator, options)} {}

int Communicator::rank() const noexcept { return state_->rank; }
int Communicator::size() const noexcept { return state_->size; }
int Communicator::local_rank() const noexcept { return state_->local_rank; }
const Queue& Communicator::queue() const noexcept { return state_->queue; }
bool Communicator::is_direct() const noexcept { return state_->is_direct; }

Grid grid_of(const Communicator& communicator) { return State::of(communicator).grid; }

Share share_of(Index extent, int part, int parts) {
  if (extent < 0 || part < 0 || part >= parts)
    refuse("mpi::share_of: there is no part {} of {} in an extent of {}", part, parts, +extent);
  const auto start = [&](std::int64_t i) { return extent / parts * i + std::min(i, extent % parts); };
  return {start(part), start(part + 1)};
}

}  // namespace troika::mpi
