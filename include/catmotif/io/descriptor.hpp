#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

#include <catmotif/core/error.hpp>

namespace catmotif::detail {

/// Owns a POSIX file descriptor, or none if it is negative.
class Descriptor {
public:
    explicit Descriptor(int number = -1) noexcept : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    [[nodiscard]] int get() const noexcept { return number_; }
    explicit operator bool() const noexcept { return number_ >= 0; }

private:
    int number_;
};

/// Throws the IoError for a system call that failed with `code` while trying to `action` a file.
[[noreturn, gnu::cold]] inline void refuse_file(const std::string& name, const char* action, int code = errno) {
    const char* mend = "";
    if (code == ENOENT || code == ENOTDIR) {
        mend = "; check the path";
    } else if (code == EISDIR) {
        mend = "; name a file, not a folder";
    } else if (code == EACCES || code == EROFS) {
        mend = "; check its permissions and those of its folder";
    } else if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
        mend = "; free some space, or write elsewhere";
    }
    throw IoError({name}, std::string("cannot ") + action + " it: " + std::generic_category().message(code) + mend);
}

}  // namespace catmotif::detail
