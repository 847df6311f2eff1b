#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catmotif/io/byte_source.hpp>
#include <catmotif/io/descriptor.hpp>

namespace catmotif {

/// What messages call a path.
[[nodiscard]] inline std::string source_name(const std::filesystem::path& path) {
    return path == "-" ? "standard input" : path.string();
}

/// The bytes of a file, a pipe or standard input (`-`). Throws IoError if the system refuses.
class FileSource final : public ByteSource {
public:
    explicit FileSource(const std::filesystem::path& path)
        : name_(source_name(path)),
          file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                            : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY)) {
        struct stat status {};
        if (!file_ || ::fstat(file_.get(), &status) != 0) {
            detail::refuse_file(name_, "read");
        }
        if (S_ISDIR(status.st_mode)) {
            detail::refuse_file(name_, "read", EISDIR);
        }
        regular_ = S_ISREG(status.st_mode);
        size_ = regular_ ? static_cast<std::uint64_t>(status.st_size) : 0;
    }

    /// Only the bytes from `begin` up to `end` of a regular file.
    FileSource(const std::filesystem::path& path, std::uint64_t begin, std::uint64_t end) : FileSource(path) {
        if (::lseek(file_.get(), static_cast<off_t>(begin), SEEK_SET) < 0) {
            detail::refuse_file(name_, "read a part of");
        }
        left_ = end - begin;
        size_ = std::min(left_, size_ - std::min(size_, begin));
    }

    std::optional<std::size_t> read(std::span<char> into) override {
        constexpr int patience_ms = 50;
        if (!arrives_within(patience_ms)) {
            return std::nullopt;
        }
        const ssize_t count = ::read(file_.get(), into.data(), std::min<std::uint64_t>(into.size(), left_));
        if (count >= 0) {
            left_ -= static_cast<std::uint64_t>(count);
            return static_cast<std::size_t>(count);
        }
        if (errno != EINTR && errno != EAGAIN) {
            detail::refuse_file(name_, "read");
        }
        return std::nullopt;
    }

    [[nodiscard]] bool ready() const override { return arrives_within(0); }
    [[nodiscard]] std::uint64_t size() const override { return size_; }

private:
    [[nodiscard]] bool arrives_within(int milliseconds) const {
        pollfd wait{file_.get(), POLLIN, 0};
        return regular_ || ::poll(&wait, 1, milliseconds) > 0;
    }

    std::string name_;
    detail::Descriptor file_;
    bool regular_ = false;
    std::uint64_t size_ = 0;
    std::uint64_t left_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace catmotif
