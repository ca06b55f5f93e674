// The cases of `troika compare --input`. The files are read and converted as the kernel's own subcommand
// would.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "bench/compare/cases.hpp"
#include "bench/compare/given.hpp"
#include "bench/compare/sparse_case.hpp"
#include "cli/compare.hpp"
#include "cli/filter.hpp"
#include "cli/input.hpp"
#include "cli/sparse_input.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

using compare::Case;
using compare::HostInput;

/// Without its folders, since reports are passed on.
std::string file_name(const std::string& path) { return std::filesystem::path{path}.filename(); }

class Files {
 public:
  explicit Files(const CompareArguments& arguments) : arguments_{arguments} {
    for (const std::string& path : arguments.inputs) {
      io::Contents contents = read_input({}, path);
      if (contents.array.shape().size() == 0) refuse("'" + path + "' is empty, so there is nothing to time");
      format_ = contents.format;
      arrays_.push_back({path, std::move(contents.array)});
    }
  }

  /// `asked` is one of --type, or empty.
  [[nodiscard]] Case case_of(const std::string& kernel, const std::string& asked) {
    const Type type = type_for(kernel, asked);
    const std::vector<HostInput> inputs = converted_to(type);
    std::string variant{name_of(type)};
    Case subject;
    if (kernel == "matmul") {
      subject = compare::given_matmul(inputs[0], inputs[1]);
    } else if (kernel == "reduce") {
      subject = compare::given_reduce(inputs, {.op = parse_reduction(op()), .axis = axis()});
      variant = fmt::format("{}-{}", op(), variant);
    } else if (kernel == "scan") {
      subject = compare::given_scan(inputs[0], axis());
    } else if (kernel == "sort") {
      subject = compare::given_sort(inputs[0], axis().value_or(default_axis()));
    } else if (kernel == "fft") {
      subject = compare::given_fft(inputs[0], fft_axes());
    } else {
      ConvolveArguments given;
      given.filter = arguments_.filter;
      subject = compare::given_convolve(inputs[0], parse_filter(given));
      variant = fmt::format("{}-{}", variant, file_name(arguments_.filter));
    }
    if (axis()) variant.append("-axis").append(arguments_.axis);
    subject.kernel = kernel;
    for (const NamedArray& file : arrays_) {
      subject.name += fmt::format("{} ({}) ", file_name(file.path), fmt::join(file.array.shape(), "x"));
    }
    subject.name += variant;
    return subject;
  }

 private:
  [[nodiscard]] std::string op() const { return arguments_.op.empty() ? "sum" : arguments_.op; }

  [[nodiscard]] std::optional<int> axis() const {
    if (arguments_.axis.empty()) return std::nullopt;
    return checked_axis(arrays_[0].path, arrays_[0].array.shape(),
                        parse_number<int>("--axis", arguments_.axis));
  }

  /// The last, or a sound's time.
  [[nodiscard]] int default_axis() const {
    return checked_axis(arrays_[0].path, arrays_[0].array.shape(), format_ == io::Format::wav ? 0 : -1);
  }

  [[nodiscard]] std::vector<int> fft_axes() const {
    if (io::is_image(format_)) return {0, 1};
    return {default_axis()};
  }

  [[nodiscard]] Type type_for(const std::string& kernel, const std::string& asked) const {
    ComputeArguments given;
    given.type = asked;
    if (kernel == "scan" || kernel == "sort") {
      const Type type = real_input_type(given, arrays_[0]);
      return kernel == "sort" || type == Type::f16 ? key_type(type) : type;
    }
    const Type own = arrays_[0].array.type();
    const bool keeps_integers = kernel == "reduce"
                                    ? own == arrays_.back().array.type()
                                    : kernel == "convolve" && (own == Type::u8 || own == Type::u16);
    if (is_integer(own) && keeps_integers && (asked.empty() || asked == name_of(own))) return own;
    if (kernel == "matmul" || kernel == "reduce" || !asked.empty()) {
      const Type type = common_floating_type(given, arrays_[0], arrays_.back());
      return kernel == "fft" ? complex_type(type) : type;
    }
    const Type real = arithmetic_type({}, arrays_[0].path, arrays_[0].array);
    return kernel == "fft" || is_complex(own) ? complex_type(real) : real;
  }

  [[nodiscard]] std::vector<HostInput> converted_to(Type type) {
    const Queue host{open_device("cpu")};
    std::vector<HostInput> inputs;
    for (NamedArray& file : arrays_) {
      const Array array = upload(host, file.array, type);
      std::vector<std::byte> bytes(array.size_bytes());
      host.download(array, bytes);
      inputs.emplace_back(bytes, type, array.shape());
    }
    return inputs;
  }

  const CompareArguments& arguments_;
  std::vector<NamedArray> arrays_;
  io::Format format_ = io::Format::npy;
};

/// The vectors are made up, as for the built-in matrices.
std::vector<Case> sparse_cases(const CompareArguments& arguments, const std::string& kernel) {
  const NamedMatrix file = read_sparse({}, arguments.inputs[0]);
  const io::Entries& entries = file.entries;
  const Shape& shape = entries.shape;
  if (entries.values.empty()) refuse("'" + file.path + "' is empty, so there is nothing to time");
  if (kernel == "solve" && shape[0] != shape[1])
    refuse(fmt::format("'{}' has shape {}, but must be square", file.path, to_string(shape)));
  const reference::Sparse matrix =
      reference::from_entries(static_cast<std::int32_t>(shape[0]), static_cast<std::int32_t>(shape[1]),
                              entries.rows, entries.columns, entries.values);
  std::vector<Case> cases;
  for (const std::string& name :
       arguments.types.empty() ? std::vector{std::string{name_of(file.type)}} : arguments.types) {
    const Type type = parse_choice<Type>("--type", name, {{"f32", Type::f32}, {"f64", Type::f64}});
    Case subject = compare::given_sparse(type, kernel == "solve", matrix);
    subject.kernel = kernel;
    subject.name = fmt::format("{} ({}) {}", file_name(file.path), fmt::join(shape, "x"), name);
    if (std::ranges::count(cases, subject.name, &Case::name) == 0) cases.push_back(std::move(subject));
  }
  return cases;
}

/// Returns the kernel.
const std::string& check_options(const CompareArguments& arguments) {
  const std::vector<std::string_view> kernels = compare::kernel_names(compare::KernelSet::large);
  if (arguments.kernels.size() != 1 || std::ranges::count(kernels, arguments.kernels[0]) == 0) {
    refuse(fmt::format("--input needs one kernel, without a case: {}", fmt::join(kernels, ", ")));
  }
  const std::string& kernel = arguments.kernels[0];
  if (kernel == "random") refuse("random takes no --input");
  if (kernel != "reduce" && !arguments.op.empty()) refuse("--op is for reduce");
  if (kernel != "reduce" && kernel != "scan" && kernel != "sort" && !arguments.axis.empty()) {
    refuse("--axis is for reduce, scan and sort");
  }
  if (kernel != "convolve" && !arguments.filter.empty()) refuse("--filter is for convolve");
  if (kernel == "convolve" && arguments.filter.empty()) refuse("convolve with --input needs --filter");
  const std::size_t needed = kernel == "matmul" || arguments.op == "dot" ? 2 : 1;
  if (arguments.inputs.size() != needed) {
    refuse(fmt::format("{} takes {} after --input, not {}", arguments.op == "dot" ? "--op dot" : kernel,
                       needed == 1 ? "one file" : "two files", arguments.inputs.size()));
  }
  return kernel;
}

}  // namespace

std::vector<Case> cases_on_files(const CompareArguments& arguments) {
  const std::string& kernel = check_options(arguments);
  if (kernel == "spmv" || kernel == "solve") return sparse_cases(arguments, kernel);
  Files files{arguments};
  std::vector<Case> cases;
  for (const std::string& type : arguments.types.empty() ? std::vector<std::string>{""} : arguments.types) {
    Case subject = files.case_of(kernel, type);
    if (std::ranges::count(cases, subject.name, &Case::name) == 0) cases.push_back(std::move(subject));
  }
  return cases;
}

}  // namespace troika::cli
