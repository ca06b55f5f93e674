// What troika fft adds to the library's transform: its options, its list of frequencies and its picture.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <sstream>

#include "reference/random.hpp"
#include "tests/cli/command.hpp"

namespace troika::test {
namespace {

using Complex = std::complex<double>;
using Levels = std::vector<std::uint8_t>;
using Signal = std::function<double(double seconds)>;

constexpr double turn = 2 * std::numbers::pi;

class CommandFft : public testing::Test {
 protected:
  Outcome run(const std::string& arguments) const { return run_troika(folder, "fft -b cpu " + arguments); }

  io::HostArray result(const std::string& arguments, const std::string& name = "y.npy") const {
    EXPECT_TRUE(prints(run(arguments + " -o " + name), ""));
    return io::read_file(folder.path(name)).array;
  }

  /// Writes a.wav: 16 bits at 8000 Hz, and a little more than a second.
  void record(const std::vector<Signal>& channels) const {
    std::vector<std::int16_t> samples;
    for (int i = 0; i < 8101; ++i) {
      for (const Signal& signal : channels) {
        samples.push_back(static_cast<std::int16_t>(std::lround(32768 * signal(i / 8000.0))));
      }
    }
    folder.put("a.wav", wav_file({.channels = static_cast<int>(channels.size())}, bytes_of(samples)));
  }

  /// The frequency that begins each line.
  std::vector<double> frequencies(const std::string& arguments) const {
    std::istringstream lines{run(arguments).out};
    std::vector<double> found;
    for (std::string line; std::getline(lines, line);) found.push_back(std::stod(line));
    return found;
  }

  Folder folder;
};

double tone(double hz, double seconds) { return std::sin(turn * hz * seconds + 1); }

TEST_F(CommandFft, RealTransformsOfOddLengthFollowTheDefinitionInEachNorm) {
  const std::vector<double> signal{1, -2, 4, 8, 3, 0.5, 7};
  folder.put("x.npy", npy_file("<f8", {7}, bytes_of(signal)));
  for (const auto& [norm, divisor] :
       {std::pair{"backward", 1.0}, {"ortho", std::sqrt(7)}, {"forward", 7.0}}) {
    const io::HostArray half = result(std::string{"x.npy --real --norm "} + norm);
    ASSERT_EQ(half.type(), Type::c64);
    ASSERT_EQ(half.shape(), Shape(4));
    for (int k = 0; k < 4; ++k) {
      Complex sum;
      for (int i = 0; i < 7; ++i) sum += signal[i] * std::polar(1.0, -turn * (i * k % 7) / 7);
      EXPECT_LT(std::abs(half.values<Complex>()[k] - sum / divisor), 1e-13) << norm << " at " << k;
    }
    const io::HostArray back =
        result(std::string{"y.npy --inverse --real --length 7 --norm "} + norm, "z.npy");
    ASSERT_EQ(back.type(), Type::f64);
    ASSERT_EQ(back.shape(), Shape(7));
    for (int i = 0; i < 7; ++i) EXPECT_NEAR(back.values<double>()[i], signal[i], 1e-13) << norm;
  }
  EXPECT_EQ(result("y.npy --inverse --real", "z.npy").shape(), Shape(6));
}

TEST_F(CommandFft, EachKindOfFileHasItsAxesAndPrecision) {
  folder.put("a.wav", wav_file({.channels = 3}, std::string(60, 'a')));
  folder.put("a.txt", "1 2 3 4\n5 6 7 8\n1 2 3 4\n");
  io::write_file(folder.path("a.png"), random_array(Type::u8, {6, 9, 3}));
  const auto gives = [&](const std::string& arguments, Type type, const Shape& shape) {
    const io::HostArray half = result(arguments + " --real");
    return half.type() == type && half.shape() == shape;
  };
  EXPECT_TRUE(gives("a.wav", Type::c32, {6, 3}));
  EXPECT_TRUE(gives("a.txt", Type::c64, {3, 3}));
  EXPECT_TRUE(gives("a.png", Type::c32, {6, 5, 3}));
  EXPECT_TRUE(gives("a.png --axes 1,0 --type f64", Type::c64, {4, 9, 3}));
}

TEST_F(CommandFft, ListsEachToneOnceWithItsFrequencyAndAmplitude) {
  record(
      {[](double t) { return 0.2 + 0.1 * tone(451.3, t) + 0.5 * tone(440.5, t) + 0.004 * tone(3000, t); }});
  EXPECT_TRUE(prints(run("a.wav"),
                     " 440.50 Hz  amplitude 0.5\n"
                     " 451.30 Hz  amplitude 0.1\n"
                     "3000.00 Hz  amplitude 0.004\n"));
}

TEST_F(CommandFft, ChannelsInOppositePhaseDoNotCancel) {
  record({[](double t) { return 0.5 * tone(440, t); },
          [](double t) { return -0.5 * tone(440, t) + 0.25 * tone(1000, t); }});
  EXPECT_TRUE(prints(run("a.wav"),
                     " 440.00 Hz  amplitude 0.5 0.5\n"
                     "1000.00 Hz  amplitude 0 0.25\n"));
}

TEST_F(CommandFft, AWaveringNoteIsOnePeakAndNoiseIsAtMostTen) {
  record({[](double t) { return 0.5 * std::sin(turn * (2000 + 10 * t) * t) * std::sin(turn * t / 2); }});
  const std::vector<double> note = frequencies("a.wav");
  ASSERT_EQ(note.size(), 1U);
  EXPECT_NEAR(note[0], 2010, 2);
  put_floats(folder, "noise.npy", {5000}, reference::random_floats(5000, 1, -1, 1));
  EXPECT_EQ(frequencies("noise.npy --rate 1000").size(), 10U);
}

TEST_F(CommandFft, SilenceSaysSo) {
  for (const double level : {0.0, 0.3}) {
    record({[&](double) { return level; }});
    EXPECT_TRUE(prints(run("a.wav"), "silence: the signal is constant\n"));
  }
}

TEST_F(CommandFft, APipedWavOfFourSamplesEndsPromptly) {
  folder.put("a.wav", wav_file({}, bytes_of<std::int16_t>({16384, 0, -16384, 0}), 0xFFFFFFFF));
  EXPECT_TRUE(prints(run("a.wav"), "2000 Hz  amplitude 0.5\n"));
  EXPECT_EQ(result("a.wav").shape(), Shape(4, 1));
}

TEST_F(CommandFft, ARateGivesAnySignalItsFrequencies) {
  std::vector<Complex> turning;
  std::string table = "left right\n";
  for (int i = 0; i < 100; ++i) {
    turning.push_back(std::polar(3.0, -turn * 0.205 * i));
    table += i % 2 == 0 ? "1 2\n" : "-1 -2\n";
  }
  folder.put("iq.npy", npy_file("<c16", {100}, bytes_of(turning)));
  folder.put("a.txt", table);
  EXPECT_TRUE(prints(run("iq.npy --rate 100"), "-20.5 Hz  amplitude 3\n"));
  EXPECT_TRUE(prints(run("a.txt --rate 100"), "50.0 Hz  amplitude 1 2\n"));
  EXPECT_TRUE(prints(run("a.txt --rate 100 --axes 1"), "50 Hz  rms amplitude 0.5\n"));
}

TEST_F(CommandFft, FindsTheTonesOfPublicRecordings) {
  TROIKA_SKIP_WITHOUT_DATA();
  const auto in = [&](const std::string& name) {
    return frequencies(shell_word(data_folder() + "wav/" + name));
  };
  EXPECT_EQ(in("test-44100Hz-2ch-32bit-float-be.wav"), std::vector{440.0});
  EXPECT_EQ(in("test-44100Hz-le-1ch-4bytes.wav"), std::vector{1000.0});
  EXPECT_EQ(in("7_jackson_32.wav").at(0), 585.9) << "numpy.fft.rfft's highest bin";
}

TEST_F(CommandFft, ThePictureIsCentredAndLogarithmic) {
  // The offset is a hundred times each half of the wave, and log(1 + 1e4) / log(1 + 1e6) is 2/3.
  std::vector<float> wave(15);
  for (int i = 0; i < 15; ++i)
    wave[i] = static_cast<float>(50 + std::cos(turn * (i / 5 % 3 / 3.0 + 0.4 * i)));
  put_floats(folder, "x.npy", {3, 5}, wave);
  for (const std::string options : {"", "--real"}) {
    const io::HostArray picture = result("x.npy --type f64 --axes 0,1 " + options, "y.png");
    EXPECT_TRUE(same(picture, array_of({3, 5}, Levels{170, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 170})));
  }
  put_floats(folder, "rows.npy", {2, 2}, {1, 1, 0, 0});
  EXPECT_TRUE(same(result("rows.npy", "y.pgm"), array_of({2, 2}, Levels{0, 255, 0, 0})));
}

TEST_F(CommandFft, ThePictureCombinesColoursAndLeavesAlphaOut) {
  // Red is level, blue alternates along the row, and alpha along the column.
  io::write_file(folder.path("a.png"),
                 array_of({2, 2, 4}, Levels{3, 0, 8, 9, 3, 0, 0, 9, 3, 0, 8, 0, 3, 0, 0, 0}));
  EXPECT_TRUE(same(result("a.png", "y.png"), array_of({2, 2}, Levels{0, 0, 251, 255})));
}

TEST_F(CommandFft, ZerosAreBlackAndWhatIsNotFiniteIsRefused) {
  put_floats(folder, "zeros.npy", {1, 2}, {0, 0});
  put_floats(folder, "nan.npy", {1, 2}, {1, NAN});
  EXPECT_TRUE(fails(run("nan.npy -o y.png"), 2, "not finite"));
  EXPECT_TRUE(fails(run("nan.npy --rate 1"), 2, "not finite"));
  EXPECT_EQ(folder.names(), "nan.npy zeros.npy");
  EXPECT_TRUE(same(result("zeros.npy", "y.png"), array_of({1, 2}, Levels{0, 0})));
}

}  // namespace
}  // namespace troika::test
