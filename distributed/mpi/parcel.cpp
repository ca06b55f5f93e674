#include "distributed/mpi/parcel.hpp"

#include <climits>

#include "troika/copy.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/interop/host.hpp"

namespace troika::mpi {

// A Buffer that is not scratch has no work pending when it leaves the pool, so MPI may write it at once.
Parcel::Parcel(const State& state, Type type, const Shape& shape)
    : Parcel{state, Array{state.queue.device(), type, shape}} {}

Parcel::Parcel(const State& state, const Array& dense) : transfers_{&state.transfers}, array_{dense} {
  if (dense.size_bytes() > INT_MAX)
    refuse("a message of {} bytes is more than MPI takes", dense.size_bytes());
  if (!state.is_direct) pinned_.emplace(dense.device(), std::max<std::size_t>(dense.size_bytes(), 1));
}

void Parcel::depart() {
  departure_ = pinned_ ? transfers_->download_async(array_, *pinned_) : transfers_->record();
}

void Parcel::depart(const Array& source) {
  copy(*transfers_, source, array_);
  depart();
}

void* Parcel::data() const {
  if (departure_) departure_->wait();
  if (pinned_) return pinned_->data();
  const Buffer& buffer = array_.buffer();
  void* const start = buffer.device().backend() == Backend::cpu ? host_pointer(buffer) : cuda_pointer(buffer);
  return static_cast<std::byte*>(start) + array_.offset() * size_of(array_.type());
}

int Parcel::bytes() const { return static_cast<int>(array_.size_bytes()); }

void Parcel::arrive() const {
  if (pinned_) transfers_->upload_async(*pinned_, array_);
}

Exchange::Exchange(const State& state) : state_{&state} { state.transfers.wait(state.queue.record()); }

void Exchange::send(int rank, const Array& source) {
  if (source.size() == 0) return;
  messages_.push_back({rank, {*state_, source.type(), source.shape()}, std::nullopt});
  messages_.back().parcel.depart(source);
}

void Exchange::receive(int rank, const Array& target) {
  if (target.size() > 0) messages_.push_back({rank, {*state_, target.type(), target.shape()}, target});
}

void Exchange::finish() {
  std::vector<MPI_Request> requests(messages_.size());
  for (std::size_t i = 0; i < messages_.size(); ++i) {
    const auto& [rank, parcel, target] = messages_[i];
    require(target ? MPI_Irecv(parcel.data(), parcel.bytes(), MPI_BYTE, rank, 0, state_->all, &requests[i])
                   : MPI_Isend(parcel.data(), parcel.bytes(), MPI_BYTE, rank, 0, state_->all, &requests[i]));
  }
  require(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
  for (const auto& [rank, parcel, target] : messages_) {
    if (!target) continue;
    parcel.arrive();
    copy(state_->transfers, parcel.array(), *target);
  }
  state_->queue.wait(state_->transfers.record());
}

}  // namespace troika::mpi
