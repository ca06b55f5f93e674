// One call of an operation: where it runs, how its operands get there, and what it returns.
#pragma once

#include <array>
#include <list>

#include "bindings/python/array.hpp"

namespace troika::python {

class Call {
 public:
  enum class Sharing { one_device, by_group };

  /// `out` and the operands may be None. Without `device`, the first that is on one decides.
  Call(nb::handle device, std::initializer_list<nb::handle> operands, nb::handle out = nb::none(),
       Sharing sharing = Sharing::one_device);
  /// For an operation whose plan or matrix has a device.
  Call(Context& context, std::initializer_list<nb::handle> operands, nb::handle out = nb::none());
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] Context& context() const { return *context_; }
  /// Makes the results Arrays, whatever the operands are.
  void keep_on_device() { is_on_device_ = true; }

  /// An operand where it lies, for its type and shape.
  [[nodiscard]] const Array& given(std::size_t operand) const;
  /// An operand on the device, converted if `type` differs.
  [[nodiscard]] Array input(std::size_t operand, std::optional<Type> type = {});
  /// `out`, or else a new array. An operation checks `out` itself.
  [[nodiscard]] Array output(Type type, const Shape& shape, bool is_read = false);
  /// Makes a NumPy copy of an array on the device a result.
  void deliver_to_host(const Array& array);

  /// Calls `body` with the queue, without the GIL, and returns the result or a tuple of several.
  template <typename Body>
  nb::object run(const Body& body) {
    without_gil([&] {
      body(context_->queue());
      complete();
    });
    return result();
  }

  /// The same, but with the group if there is one.
  template <typename Body>
  nb::object share(const Body& body) {
    return run([&](const Queue& queue) { group_ != nullptr ? void(body(*group_)) : body(queue); });
  }

 private:
  /// Host memory under the buffer protocol.
  class Lease {
   public:
    Lease() = default;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { PyBuffer_Release(&view_); }

    /// Nothing if the object has no buffer of aligned elements of ours.
    [[nodiscard]] std::optional<Array> take(nb::handle object, bool is_written);

   private:
    Py_buffer view_{};
  };

  struct Output {
    nb::object object;
    Array on_device;
    std::optional<Array> on_host;  ///< Where it has yet to go.
  };

  void adopt(std::initializer_list<nb::handle> operands, nb::handle out);
  [[nodiscard]] Array resolve(nb::handle object, bool is_written);
  [[nodiscard]] std::pair<nb::object, Array> new_on_host(Type type, const Shape& shape);
  [[nodiscard]] Array brought(const Array& array) const;
  void complete();
  [[nodiscard]] nb::object result() const;

  Context* context_ = nullptr;
  const DeviceGroup* group_ = nullptr;
  std::list<Lease> leases_;
  std::vector<DeviceArray> resident_;
  std::array<std::optional<Array>, 4> operands_;
  nb::handle out_;
  std::optional<Array> out_array_;
  std::vector<Output> outputs_;
  bool is_on_device_ = false;
  bool must_wait_ = false;  ///< For work that touches memory that Python may change or free.
};

/// Any operand as an Array on `device`. Without `must_copy`, one that is there with that type is returned as
/// it is.
[[nodiscard]] DeviceArray to_device(nb::handle x, std::optional<Type> type, nb::handle device,
                                    bool must_copy = false);

/// An elementwise operation with NumPy's types, for the Array's operators too.
[[nodiscard]] nb::object apply(ElementwiseOp op, std::initializer_list<nb::handle> operands,
                               nb::handle out = nb::none(), nb::handle device = nb::none());

}  // namespace troika::python

// The keywords that most operations end with.
#define TROIKA_OUT_AND_DEVICE "out"_a = nb::none(), "device"_a = nb::none()
