// What each subcommand is given, as it was typed. They throw on failure, and main reports it.
#pragma once

#include <string>
#include <vector>

namespace troika::cli {

struct DevicesArguments {
  bool json = false;
};

/// What every computing subcommand takes.
struct ComputeArguments {
  std::string backend = "auto";
  std::string type;    ///< Empty for the input's own precision.
  std::string output;  ///< Empty to print the result.
  bool reproducible = false;
};

struct MatmulArguments : ComputeArguments {
  std::string a;
  std::string b;
  std::string output_type;  ///< Empty for the inputs' type.
  std::string precision = "full";
};

struct ReduceArguments : ComputeArguments {
  std::string input;
  std::string other;  ///< The second array of a dot product.
  std::string op;
  std::string axis;  ///< Empty for the whole array.
  std::string ddof;  ///< Empty for 0.
  bool conjugate = false;
};

struct FftArguments : ComputeArguments {
  std::string input;
  std::string axes;  ///< Empty for the input's default.
  std::string norm = "backward";
  std::string length;  ///< Empty for an even one.
  std::string rate;    ///< Empty for a WAV's own, or none.
  bool inverse = false;
  bool real = false;
};

struct ConvolveArguments : ComputeArguments {
  std::string image;
  std::string filter;
  std::string border = "reflect";
  std::string border_value;  ///< Empty for 0.
  bool correlate = false;
  std::string method = "automatic";
};

struct ScanArguments : ComputeArguments {
  std::string input;
  std::string axis;  ///< Empty for the whole array.
  bool exclusive = false;
};

struct SortArguments : ComputeArguments {
  std::string input;
  std::string axis;  ///< Empty for the input's default.
  bool descending = false;
  bool indices = false;
};

struct RandomArguments : ComputeArguments {
  std::string shape;
  std::string seed = "0";
  std::string offset = "0";
  bool normal = false;
  // Each is empty for its default.
  std::string low;
  std::string high;
  std::string mean;
  std::string deviation;
};

struct SpmvArguments : ComputeArguments {
  std::string matrix;
  std::string vectors;
};

struct SolveArguments : SpmvArguments {
  // Each is empty for its default.
  std::string method;
  std::string preconditioner;
  std::string tolerance;
  std::string max_iterations;
};

struct OccupancyArguments {
  std::string architecture;  ///< Empty for the device's.
  std::string backend = "auto";
  std::string block;  ///< Empty to describe the chip alone.
  std::string registers = "0";
  std::string shared = "0";
};

struct PredictArguments {
  std::vector<std::string> cases;
  std::vector<std::string> profiles;  ///< None means this machine's.
  std::vector<std::string> backends;  ///< None means every device.
  // A work that is stated in place of cases. Each is empty for 0, or for f32.
  std::string flops;
  std::string bytes;
  std::string input_bytes;
  std::string output_bytes;
  std::string type;

  std::string calls = "1";
  bool no_transfers = false;
  bool no_startup = false;
  bool measure = false;
};

struct TuneArguments {
  std::vector<std::string> operations;  ///< None means all.
  std::string backend;                  ///< Empty for auto, or to show every device.
  std::string type;                     ///< Empty for all.
  std::string seconds = "60";
  bool show = false;
  bool clear = false;
};

struct ProbeArguments {
  std::vector<std::string> groups;    ///< None means all.
  std::vector<std::string> backends;  ///< None means every device.
  std::string output;                 ///< Empty for no file but the stored one.
  std::string seconds = "25";
  bool show = false;
  std::string load;     ///< Empty unless a saved file is to be shown.
  std::string startup;  ///< The device whose start-up this process is to time for its parent, if any.
};

void run_devices(const DevicesArguments& arguments);
void run_matmul(const MatmulArguments& arguments);
void run_reduce(const ReduceArguments& arguments);
void run_fft(const FftArguments& arguments);
void run_convolve(const ConvolveArguments& arguments);
void run_scan(const ScanArguments& arguments);
void run_sort(const SortArguments& arguments);
void run_random(const RandomArguments& arguments);
void run_spmv(const SpmvArguments& arguments);
void run_solve(const SolveArguments& arguments);
void run_occupancy(const OccupancyArguments& arguments);
/// Returns the exit status.
int run_predict(const PredictArguments& arguments);
/// Returns the exit status.
int run_tune(const TuneArguments& arguments);
int run_probe(const ProbeArguments& arguments);

}  // namespace troika::cli
