#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace catmotif {

/// The base of everything that the library throws, `std::bad_alloc` aside.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option or argument that the call cannot take, such as a negative radius.
class ArgumentError : public Error {
public:
    using Error::Error;
};

/// A progress callback returned false.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// Where a fault lies. An empty `source` or a `line` of 0 means that there is none to name.
struct Location {
    std::string source{};
    std::uint64_t line = 0;
};

/// A fault in data or in reaching it. `what()` reads "source:line: cause".
class DataError : public Error {
public:
    explicit DataError(const std::string& cause) : DataError(Location{}, cause) {}
    DataError(Location location, std::string cause)
        : Error(prefix(location) + cause), location_(std::move(location)), cause_(std::move(cause)) {}

    [[nodiscard]] const std::string& source() const noexcept { return location_.source; }
    [[nodiscard]] std::uint64_t line() const noexcept { return location_.line; }
    [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

private:
    static std::string prefix(const Location& location) {
        std::string text = location.source;
        if (location.line != 0) {
            text += (text.empty() ? "line " : ":") + std::to_string(location.line);
        }
        return text.empty() ? text : text + ": ";
    }

    Location location_;
    std::string cause_;
};

/// A file that cannot be opened, read or written.
class IoError : public DataError {
public:
    using DataError::DataError;
};

/// Text that breaks its format.
class ParseError : public DataError {
public:
    using DataError::DataError;
};

/// A row or column index outside its matrix.
class RangeError : public DataError {
public:
    using DataError::DataError;
};

/// A size or count past a stated limit, or too large for its type.
class LimitError : public DataError {
public:
    using DataError::DataError;
};

/// A model that is cut, altered, of another kind or from a newer release.
class ModelError : public DataError {
public:
    using DataError::DataError;
};

}  // namespace catmotif
