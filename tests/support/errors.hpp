#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "troika/error.hpp"

namespace troika::test {

/// For EXPECT_TRUE: `call` throws an Error with this code, whose message holds `words`.
template <typename Call>
testing::AssertionResult throws(ErrorCode code, std::string_view words, const Call& call) {
  try {
    (void)call();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view{error.what()}.find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "threw code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

/// The same for the commonest code, invalid_argument.
template <typename Call>
testing::AssertionResult refuses(std::string_view words, const Call& call) {
  return throws(ErrorCode::invalid_argument, words, call);
}

}  // namespace troika::test
