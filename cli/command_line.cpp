// The command's grammar. This is the only file that includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/compare.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/version.hpp"

namespace troika::cli {
namespace {

/// An empty value would pass for one left out.
std::string refuse_empty(const std::string& given) { return given.empty() ? "the value is empty" : ""; }

/// An option with one value, or a positional argument.
CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& placeholder,
                       std::string& value, const std::string& help) {
  return command.add_option(name, value, help)->type_name(placeholder)->check(refuse_empty);
}

void add_input(CLI::App& command, const std::string& name, std::string& path, const std::string& help) {
  add_value(command, name, "FILE", path, help)->required();
}

void add_backend(CLI::App& command, std::string& spec) {
  add_value(command, "-b,--backend", "SPEC", spec,
            "cpu, cuda or opencl, each with an optional :N, or auto (the default). matmul, reduce, fft and "
            "convolve also share the work among a list, such as cuda:0,cpu")
      ->envname("TROIKA_BACKEND");
}

constexpr const char* any_floating_type =
    "f16, bf16, f32, f64, c32 or c64, to convert the inputs to; by default their own";
constexpr const char* f32_or_f64 = "f32 or f64, to compute in; by default the narrower that holds the input";

void add_compute_options(CLI::App& command, ComputeArguments& arguments, const std::string& type_help) {
  add_value(command, "-o,--output", "FILE", arguments.output,
            "Where to write the result; without it, a small one is printed");
  add_backend(command, arguments.backend);
  add_value(command, "--type", "TYPE", arguments.type, type_help);
  command.add_flag("--reproducible", arguments.reproducible, "Give the same bits on every device, or refuse");
}

CLI::App* add_devices(CLI::App& app, DevicesArguments& arguments) {
  CLI::App* command = app.add_subcommand("devices", "List the devices, and say why a backend has none");
  command->add_flag("--json", arguments.json, "Print JSON");
  return command;
}

CLI::App* add_compare(CLI::App& app, CompareArguments& arguments) {
  CLI::App* command = app.add_subcommand("compare", "Check and time the kernels on every device");
  const auto add_list = [&](const std::string& name, const std::string& placeholder,
                            std::vector<std::string>& values, const std::string& help) {
    return command->add_option(name, values, help)->type_name(placeholder)->check(refuse_empty);
  };
  CLI::Option* kernels =
      add_list("KERNEL", "NAME", arguments.kernels,
               "matmul, reduce, fft or convolve, by default these four; scan, sort, random, spmv, solve, "
               "elementwise, histogram or take; all; or a case, such as reduce/argmax-TYPE-N");
  CLI::Option* backends =
      add_list("-b,--backend", "SPEC", arguments.backends, "A device to compare; repeat it for more")
          ->allow_extra_args(false);
  CLI::Option* types =
      add_list("--type", "LIST", arguments.types, "Such as f32,f64; by default f32, and u32 for sort")
          ->delimiter(',')
          ->allow_extra_args(false);
  CLI::Option* sizes =
      add_list("--size", "LIST", arguments.sizes, "Such as 1000,2^20, or 64..4096, which doubles")
          ->allow_extra_args(false);
  CLI::Option* sweep = command
                           ->add_flag("--sweep", arguments.sweep,
                                      "Sizes from small to large, to find where a GPU overtakes the CPU")
                           ->excludes(sizes);
  CLI::Option* seconds = add_value(*command, "--seconds", "NUMBER", arguments.seconds,
                                   "The time limit of each result; by default 2.5");
  CLI::Option* no_probe =
      command->add_flag("--no-probe", arguments.no_probe, "Take ceilings only from stored profiles");
  command->add_flag("--reproducible", arguments.reproducible,
                    "Hash each result of the reproducible mode, and exit with 1 if devices disagree");

  CLI::Option* inputs =
      add_list("--input", "FILE", arguments.inputs, "Your own inputs, for the one kernel named")
          ->excludes(sizes, sweep);
  add_value(*command, "--op", "OP", arguments.op, "For reduce on --input; by default sum")->needs(inputs);
  add_value(*command, "--axis", "N", arguments.axis, "For reduce, scan or sort on --input")->needs(inputs);
  add_value(*command, "--filter", "FILTER", arguments.filter, "For convolve on --input")->needs(inputs);

  add_list("--load", "FILE", arguments.loads, "Merge the JSON of earlier runs, and measure nothing")
      ->excludes(kernels, backends, types, sizes, sweep, seconds, no_probe, inputs);
  CLI::Option* baseline = add_value(*command, "--baseline", "FILE", arguments.baseline,
                                    "Exit with 1 if a kernel is slower than in this JSON");
  add_value(*command, "--threshold", "PERCENT", arguments.threshold,
            "How much slower it may be; by default 10")
      ->needs(baseline);

  add_value(*command, "--json", "FILE", arguments.json_path, "Also write the results as JSON");
  add_value(*command, "--csv", "FILE", arguments.csv_path, "Also write them as CSV");
  add_value(*command, "--html", "FILE", arguments.html_path,
            "Also write a page with charts, which works offline");
  return command;
}

CLI::App* add_matmul(CLI::App& app, MatmulArguments& arguments) {
  CLI::App* command = app.add_subcommand("matmul", "Multiply matrices, batches of them, or vectors");
  add_input(*command, "A", arguments.a, "The left operand, (..., m, k) or (k,)");
  add_input(*command, "B", arguments.b, "The right operand, (..., k, n) or (k,)");
  add_compute_options(*command, arguments, any_floating_type);
  add_value(*command, "--output-type", "TYPE", arguments.output_type,
            "f32 keeps the sums of f16 or bf16 inputs unrounded");
  add_value(*command, "--precision", "PRECISION", arguments.precision,
            "full (the default); or tf32 or split, which let f32 and c32 use tensor cores");
  return command;
}

CLI::App* add_reduce(CLI::App& app, ReduceArguments& arguments) {
  CLI::App* command = app.add_subcommand("reduce", "Reduce an array, whole or along an axis");
  add_input(*command, "X", arguments.input, "An array, a table, an image or a sound");
  add_value(*command, "Y", "FILE", arguments.other, "For --op dot, another of the same shape");
  add_value(*command, "--op", "OP", arguments.op, "sum, min, max, mean, var, argmin, argmax, norm or dot")
      ->required();
  add_value(*command, "--axis", "N", arguments.axis,
            "The axis to reduce, which may be negative; by default all");
  add_value(*command, "--ddof", "N", arguments.ddof, "A variance of n values divides by n - N; by default 0");
  command->add_flag("--conjugate", arguments.conjugate, "Conjugate complex X in a dot product");
  add_compute_options(*command, arguments, any_floating_type);
  return command;
}

CLI::App* add_fft(CLI::App& app, FftArguments& arguments) {
  CLI::App* command =
      app.add_subcommand("fft", "Take the Fourier transform of an array, an image or a sound");
  add_input(*command, "X", arguments.input, "Real or complex, of any length");
  command->add_flag("--inverse", arguments.inverse, "Transform back");
  command->add_flag("--real", arguments.real, "The signal is real, and its spectrum is the first half");
  add_value(*command, "--axes", "LIST", arguments.axes,
            "Such as 0,1; by default an array's last axis, an image's two, or a sound's time");
  add_value(
      *command, "--norm", "NORM", arguments.norm,
      "Which direction is divided by n: backward (the default), forward, or ortho for both by its root");
  add_value(*command, "--length", "N", arguments.length,
            "With --inverse --real, the length of the halved axis; by default the even one");
  add_value(*command, "--rate", "HZ", arguments.rate,
            "Samples a second: prints the strongest frequencies, as for a WAV");
  add_compute_options(*command, arguments, f32_or_f64);
  command->footer("An image as the output gets a centred picture of the log magnitude.");
  return command;
}

CLI::App* add_convolve(CLI::App& app, ConvolveArguments& arguments) {
  CLI::App* command = app.add_subcommand("convolve", "Filter an image");
  add_input(*command, "IMAGE", arguments.image,
            "An image, or an array of (rows, columns[, channels]) or (batch, rows, columns, channels)");
  add_value(*command, "--filter", "FILTER", arguments.filter,
            "gaussian:SIGMA, box:N, sobel-x, sobel-y, laplacian, sharpen, or weights in a .npy or text file")
      ->required();
  add_value(*command, "--border", "MODE", arguments.border,
            "reflect (the default), constant, nearest, mirror or wrap");
  add_value(*command, "--border-value", "NUMBER", arguments.border_value,
            "What lies outside with --border constant; by default 0");
  command->add_flag("--correlate", arguments.correlate, "Leave the filter unflipped");
  add_value(*command, "--method", "METHOD", arguments.method, "automatic (the default), direct or fft");
  add_compute_options(*command, arguments, f32_or_f64);
  return command;
}

CLI::App* add_scan(CLI::App& app, ScanArguments& arguments) {
  CLI::App* command = app.add_subcommand("scan", "Take the running sums of an array");
  add_input(*command, "X", arguments.input, "Integers or reals");
  command->add_flag("--exclusive", arguments.exclusive, "Leave each element out of its own sum");
  add_value(*command, "--axis", "N", arguments.axis,
            "The axis to add along, which may be negative; by default all, into a vector");
  add_compute_options(*command, arguments,
                      "An integer type, f32 or f64, to add in; by default integers are added in 64 bits");
  return command;
}

CLI::App* add_spmv(CLI::App& app, SpmvArguments& arguments) {
  CLI::App* command = app.add_subcommand("spmv", "Multiply a sparse matrix by vectors");
  add_input(*command, "A", arguments.matrix, "A real matrix, in Matrix Market or any dense format");
  add_input(*command, "X", arguments.vectors, "A vector, or several as columns");
  add_compute_options(*command, arguments, f32_or_f64);
  return command;
}

CLI::App* add_solve(CLI::App& app, SolveArguments& arguments) {
  CLI::App* command = app.add_subcommand("solve", "Solve a sparse linear system by iteration");
  add_input(*command, "A", arguments.matrix, "A real square matrix, in Matrix Market or any dense format");
  add_input(*command, "B", arguments.vectors, "The right-hand side, or several as columns");
  add_value(*command, "--method", "METHOD", arguments.method,
            "cg or bicgstab; by default cg for a symmetric matrix with a positive diagonal");
  add_value(*command, "--preconditioner", "NAME", arguments.preconditioner,
            "none, jacobi, ic0 or ilu0; by default jacobi unless the diagonal has a zero");
  add_value(*command, "--tolerance", "NUMBER", arguments.tolerance,
            "Of |B - A X| / |B|; by default 1e-8, or 1e-5 in f32");
  add_value(*command, "--max-iterations", "N", arguments.max_iterations,
            "By default 100 times the number of rows");
  add_compute_options(*command, arguments, f32_or_f64);
  return command;
}

CLI::App* add_sort(CLI::App& app, SortArguments& arguments) {
  CLI::App* command = app.add_subcommand("sort", "Sort an array, keeping equal values in their order");
  add_input(*command, "X", arguments.input, "Integers or reals");
  command->add_flag("--descending", arguments.descending, "Largest first; NaNs still come last");
  command->add_flag("--indices", arguments.indices, "Give the indices that would sort it");
  add_value(*command, "--axis", "N", arguments.axis,
            "The axis to sort along, which may be negative; by default the last, or a sound's time");
  add_compute_options(*command, arguments,
                      "An integer type, f32 or f64, to convert the input to; by default its own");
  return command;
}

CLI::App* add_random(CLI::App& app, RandomArguments& arguments) {
  CLI::App* command = app.add_subcommand("random", "Draw random numbers, the same on every device");
  add_value(*command, "--shape", "SHAPE", arguments.shape, "Such as 1000 or 3x4")->required();
  add_value(*command, "--seed", "N", arguments.seed, "Names the sequence; by default 0");
  add_value(*command, "--offset", "N", arguments.offset, "The elements of it to pass over; by default 0");
  CLI::Option* normal = command->add_flag("--normal", arguments.normal, "Normal values, not uniform ones");
  add_value(*command, "--low", "NUMBER", arguments.low, "The least value; by default 0")->excludes(normal);
  add_value(*command, "--high", "NUMBER", arguments.high,
            "Never reached; by default 1, and without it integers take every value of their type")
      ->excludes(normal);
  add_value(*command, "--mean", "NUMBER", arguments.mean, "By default 0")->needs(normal);
  add_value(*command, "--deviation", "NUMBER", arguments.deviation, "By default 1")->needs(normal);
  add_compute_options(*command, arguments, "An integer type, f32 (the default) or f64");
  return command;
}

CLI::App* add_occupancy(CLI::App& app, OccupancyArguments& arguments) {
  CLI::App* command = app.add_subcommand("occupancy", "Count the blocks and warps that a GPU holds at once");
  CLI::Option* block = add_value(*command, "--block", "N", arguments.block,
                                 "The threads in a block; without it, the chip alone is described");
  add_value(*command, "--registers", "N", arguments.registers, "Of one thread")->needs(block);
  add_value(*command, "--shared", "BYTES", arguments.shared, "A block's shared memory")->needs(block);
  add_value(*command, "--arch", "NAME", arguments.architecture,
            "Such as g80, gt200, fermi or sm_90, in place of a device's");
  add_backend(*command, arguments.backend);
  return command;
}

CLI::App* add_predict(CLI::App& app, PredictArguments& arguments) {
  CLI::App* command =
      app.add_subcommand("predict", "Predict a work's time on each device, and what binds it");
  CLI::Option* cases = command->add_option("CASE", arguments.cases, "As for compare, such as matmul/f32-4096")
                           ->type_name("NAME");
  CLI::Option* backends =
      command->add_option("-b,--backend", arguments.backends, "A device; repeat it for more")
          ->type_name("SPEC")
          ->allow_extra_args(false);
  CLI::Option* profiles =
      command->add_option("--profile", arguments.profiles, "Saved by troika probe, in place of this machine")
          ->type_name("FILE")
          ->allow_extra_args(false)
          ->excludes(backends);
  const auto add_stated = [&](const std::string& name, const std::string& placeholder, std::string& value,
                              const std::string& help) {
    add_value(*command, name, placeholder, value, help)->excludes(cases);
  };
  add_stated("--flops", "N", arguments.flops, "The operations of a kernel of your own");
  add_stated("--bytes", "N", arguments.bytes, "Its traffic in global memory");
  add_stated("--input-bytes", "N", arguments.input_bytes, "What it needs uploaded");
  add_stated("--output-bytes", "N", arguments.output_bytes, "What it needs downloaded");
  add_stated("--type", "TYPE", arguments.type, "Of its arithmetic; by default f32");
  add_value(*command, "--calls", "N", arguments.calls, "How often the work is done between the transfers");
  command->add_flag("--no-transfers", arguments.no_transfers, "The data stays on the device");
  command->add_flag("--no-startup", arguments.no_startup, "The device is already open");
  command->add_flag("--measure", arguments.measure, "Also run the cases, and print the model's error")
      ->needs(cases)
      ->excludes(profiles);
  return command;
}

CLI::App* add_tune(CLI::App& app, TuneArguments& arguments) {
  CLI::App* command = app.add_subcommand("tune", "Find and store the fastest kernels for a device");
  command->add_option("OPERATION", arguments.operations, "matmul; by default all")->type_name("NAME");
  add_backend(*command, arguments.backend);
  CLI::Option* type = add_value(*command, "--type", "TYPE", arguments.type,
                                "f16, bf16, f32, f64, c32 or c64; by default all");
  CLI::Option* seconds =
      add_value(*command, "--seconds", "NUMBER", arguments.seconds, "The time limit; by default 60");
  CLI::Option* show =
      command->add_flag("--show", arguments.show, "Print what is stored; without a backend, for every device")
          ->excludes(type, seconds);
  command->add_flag("--clear", arguments.clear, "Remove what is stored for the device")
      ->excludes(type, seconds, show);
  return command;
}

CLI::App* add_probe(CLI::App& app, ProbeArguments& arguments) {
  CLI::App* command =
      app.add_subcommand("probe", "Measure what the devices can do, and store their profiles");
  command->add_option("GROUP", arguments.groups, "Such as rate, bandwidth or latency; by default all")
      ->type_name("NAME");
  CLI::Option* backends =
      command->add_option("-b,--backend", arguments.backends, "A device; repeat it for more; by default all")
          ->type_name("SPEC")
          ->allow_extra_args(false);
  add_value(*command, "-o,--output", "FILE", arguments.output, "Also write the profiles here, as JSON");
  CLI::Option* seconds = add_value(*command, "--seconds", "NUMBER", arguments.seconds,
                                   "About the most to spend on all of a device's groups; by default 25");
  CLI::Option* show = command->add_flag("--show", arguments.show, "Print what is stored")->excludes(seconds);
  add_value(*command, "--load", "FILE", arguments.load, "Print the profiles in a file")
      ->excludes(backends, seconds, show);
  add_value(*command, "--startup", "SPEC", arguments.startup, "")->group("");  // Hidden.
  return command;
}

/// CLI11 would say only that a subcommand is required, even of a misspelt one.
[[noreturn]] void refuse_subcommand(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
  }
  const std::vector<std::string> rest = app.remaining();
  refuse((rest.empty() ? "a subcommand is needed" : "'" + rest.front() + "' is not a subcommand") +
         "; choose from " + names);
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  CLI::App app{"Hand-written compute kernels on CUDA, OpenCL and the CPU.", "troika"};
  app.set_version_flag("--version", "troika " + std::string{version()}, "Print the version and exit");
  app.require_subcommand(1);

  int status = 0;
  DevicesArguments devices;
  CompareArguments compare;
  MatmulArguments matmul;
  ReduceArguments reduce;
  FftArguments fft;
  ConvolveArguments convolve;
  ScanArguments scan;
  SortArguments sort;
  RandomArguments random;
  SpmvArguments spmv;
  SolveArguments solve;
  OccupancyArguments occupancy;
  PredictArguments predict;
  TuneArguments tune;
  ProbeArguments probe;
  add_devices(app, devices)->callback([&] { run_devices(devices); });
  add_compare(app, compare)->callback([&] { status = run_compare(compare); });
  add_matmul(app, matmul)->callback([&] { run_matmul(matmul); });
  add_reduce(app, reduce)->callback([&] { run_reduce(reduce); });
  add_fft(app, fft)->callback([&] { run_fft(fft); });
  add_convolve(app, convolve)->callback([&] { run_convolve(convolve); });
  add_scan(app, scan)->callback([&] { run_scan(scan); });
  add_sort(app, sort)->callback([&] { run_sort(sort); });
  add_random(app, random)->callback([&] { run_random(random); });
  add_spmv(app, spmv)->callback([&] { run_spmv(spmv); });
  add_solve(app, solve)->callback([&] { run_solve(solve); });
  add_occupancy(app, occupancy)->callback([&] { run_occupancy(occupancy); });
  add_predict(app, predict)->callback([&] { status = run_predict(predict); });
  add_tune(app, tune)->callback([&] { status = run_tune(tune); });
  add_probe(app, probe)->callback([&] { status = run_probe(probe); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    print(std::string{request.what()} + "\n");
  } catch (const CLI::Success&) {
    print(app.help());
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty()) refuse_subcommand(app);
    refuse(std::string{error.what()} + "; see troika " + app.get_subcommands().front()->get_name() +
           " --help");
  }
  return status;
}

}  // namespace troika::cli
