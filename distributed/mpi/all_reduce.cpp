// An all-reduce in pieces: the next one comes down and the last goes up while MPI reduces one.
#include <cmath>

#include "distributed/mpi/parcel.hpp"
#include "troika/copy.hpp"

namespace troika::mpi {
namespace {

constexpr std::int64_t piece_bytes = 4 << 20;

MPI_Datatype datatype_of(Type type) {
  const std::array datatypes{MPI_UINT8_T,       MPI_INT8_T,        MPI_UINT16_T, MPI_INT16_T,
                             MPI_UINT32_T,      MPI_INT32_T,       MPI_UINT64_T, MPI_INT64_T,
                             MPI_DATATYPE_NULL, MPI_DATATYPE_NULL, MPI_FLOAT,    MPI_DOUBLE};
  return datatypes.at(static_cast<std::size_t>(real_type(type)));
}

/// MPI_MIN and MPI_MAX leave open what becomes of a NaN.
template <typename Real, ReduceOp op>
void keep_extremes(void* from, void* into, int* count,
                   MPI_Datatype* /*datatype*/) {  // NOLINT(*-non-const-parameter)
  for (int i = 0; i < *count; ++i) {
    const Real value = static_cast<const Real*>(from)[i];
    Real& kept = static_cast<Real*>(into)[i];
    if (std::isnan(value) || (op == ReduceOp::min ? value < kept : value > kept)) kept = value;
  }
}

template <typename Real, ReduceOp op>
MPI_Op extreme_op() {
  static MPI_Op made = [] {
    MPI_Op result = MPI_OP_NULL;
    require(MPI_Op_create(keep_extremes<Real, op>, 0, &result));
    return result;
  }();
  return made;
}

template <ReduceOp op>
MPI_Op extreme_op(Type type, MPI_Op of_integers) {
  return is_integer(type)    ? of_integers
         : type == Type::f32 ? extreme_op<float, op>()
                             : extreme_op<double, op>();
}

MPI_Op op_of(ReduceOp op, Type type) {
  if (op == ReduceOp::sum) return MPI_SUM;
  if ((op != ReduceOp::min && op != ReduceOp::max) || is_complex(type))
    refuse("mpi::all_reduce: it has sum, and min and max of real values, but not the {} of {}", name_of(op),
           name_of(type));
  return op == ReduceOp::min ? extreme_op<ReduceOp::min>(type, MPI_MIN)
                             : extreme_op<ReduceOp::max>(type, MPI_MAX);
}

/// What MPI adds in. It has no half precision, and whether its narrow sums wrap depends on the processor.
Type travelling_type(Type type) {
  return size_of(type) >= 4 ? type : is_integer(type) ? Type::i32 : Type::f32;
}

void reduce_pieces(const State& state, const Array& values, MPI_Op op) {
  const std::int64_t length = piece_bytes / static_cast<std::int64_t>(size_of(values.type()));
  const auto departing = [&](std::int64_t begin) {
    Parcel parcel{state, values.sliced(0, begin, std::min(begin + length, values.size()))};
    parcel.depart();
    return parcel;
  };
  state.transfers.wait(state.queue.record());
  Parcel next = departing(0);
  for (std::int64_t begin = 0; begin < values.size(); begin += length) {
    const Parcel piece = next;
    if (begin + length < values.size()) next = departing(begin + length);
    require(MPI_Allreduce(MPI_IN_PLACE, piece.data(),
                          piece.bytes() / static_cast<int>(size_of(real_type(values.type()))),
                          datatype_of(values.type()), op, state.all));
    piece.arrive();
  }
  state.queue.wait(state.transfers.record());
}

}  // namespace

void all_reduce(const Communicator& communicator, const Array& array, ReduceOp op) {
  collectively(communicator, [&](const State& state) {
    state.require_on_device("mpi::all_reduce", "the array", array);
    if (may_overlap_itself(array)) refuse("mpi::all_reduce: the array is broadcast, so it cannot be written");
    const Type type = travelling_type(array.type());
    MPI_Op mpi_op = op_of(op, type);
    state.require_same(
        "mpi::all_reduce", "the array's size or type, or the operation",
        std::array{array.size(), static_cast<std::int64_t>(array.type()), static_cast<std::int64_t>(op)});
    if (array.size() == 0) return;
    if (type == array.type() && array.is_contiguous())
      return reduce_pieces(state, array.reshaped({array.size()}), mpi_op);
    const Array packed{array.device(), type, array.shape()};
    copy(state.queue, array, packed);
    reduce_pieces(state, packed.reshaped({array.size()}), mpi_op);
    copy(state.queue, packed, array);
  });
}

}  // namespace troika::mpi
