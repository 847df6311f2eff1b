#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catmotif/core/error.hpp>
#include <catmotif/io/descriptor.hpp>
#include <catmotif/io/safe_text.hpp>

namespace catmotif {

/// The reader of a pipe has gone. It is thrown only in a program that ignores SIGPIPE.
class ClosedPipe : public IoError {
public:
    using IoError::IoError;
};

namespace detail {

/// Where a chain of symbolic links ends, whether or not a file is there yet.
[[nodiscard]] inline std::filesystem::path follow_links(std::filesystem::path path) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; links < most_links && std::filesystem::is_symlink(path, error); ++links) {
        path = path.parent_path() / std::filesystem::read_symlink(path, error);
    }
    return path;
}

}  // namespace detail

/// A file that appears whole or not at all: until `commit`, an earlier file of that name is untouched. A symbolic
/// link is followed, and a replaced file keeps its permissions. Standard output (`-`), devices and pipes cannot be
/// replaced, so they get the bytes as they come; a terminal gets them without control characters.
/// Every member throws IoError if the system refuses.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path) : name_(path == "-" ? "standard output" : path.string()) {
        struct stat old {};
        const bool exists = path != "-" && ::stat(path.c_str(), &old) == 0;
        if (path != "-" && !exists && errno != ENOENT) {
            detail::refuse_file(name_, "write");
        }
        standard_ = path == "-" || (exists && is_open_as(old, STDOUT_FILENO));
        if (standard_ || (exists && is_open_as(old, STDERR_FILENO))) {
            file_ = detail::Descriptor(::fcntl(standard_ ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 3));
        } else if (exists && !S_ISREG(old.st_mode)) {
            file_ = detail::Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
        } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
            target_ = detail::follow_links(path);
            open_draft();
        }
        if (!file_) {
            detail::refuse_file(name_, "write");
        }
        if (exists && replaces()) {
            ::fchmod(file_.get(), old.st_mode & 0777U);  // Some file systems have no permissions to keep.
        }
        terminal_ = ::isatty(file_.get()) != 0;
    }

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// Discards a file that was not committed.
    ~OutputFile() {
        if (!draft_.empty()) {
            ::unlink(draft_.c_str());
        }
    }

    /// The path as given, or "standard output".
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool is_standard_output() const noexcept { return standard_; }
    /// Whether the bytes are held back until `commit`.
    [[nodiscard]] bool replaces() const noexcept { return !target_.empty(); }

    /// Appends `bytes`. Small pieces are buffered.
    void write(std::string_view bytes) {
        if (buffer_.size() + bytes.size() < buffer_bytes) {
            buffer_ += bytes;
            return;
        }
        flush();
        send(bytes);
    }

    /// Hands buffered bytes to the system, for the reader of a pipe.
    void flush() {
        send(buffer_);
        buffer_.clear();
    }

    /// Puts all bytes on the disk. Sync every file of a set before committing any, so that a full disk changes none.
    void sync() {
        flush();
        if (replaces() && !synced_ && ::fsync(file_.get()) != 0 && errno != EINVAL) {
            detail::refuse_file(name_, "write");
        }
        synced_ = true;
    }

    /// Syncs the file and gives it its name. Write nothing afterwards; a second call does nothing.
    void commit() {
        sync();
        if (!replaces()) {
            return;
        }
        const std::string self = "/proc/self/fd/" + std::to_string(file_.get());
        const auto link = [&](const char* name) {
            return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
        };
        if ((draft_.empty() && !name_draft(link)) || std::rename(draft_.c_str(), target_.c_str()) != 0) {
            detail::refuse_file(name_, "write");
        }
        if (const detail::Descriptor parent{::open(folder().c_str(), O_RDONLY | O_CLOEXEC)}) {
            ::fsync(parent.get());
        }
        draft_.clear();
        target_.clear();
    }

private:
    static constexpr std::size_t buffer_bytes = std::size_t{1} << 15U;

    static bool is_open_as(const struct stat& file, int descriptor) {
        struct stat open {};
        return ::fstat(descriptor, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino &&
               (!S_ISCHR(file.st_mode) || ::isatty(descriptor) != 0);
    }

    [[nodiscard]] std::filesystem::path folder() const {
        return target_.has_parent_path() ? target_.parent_path() : ".";
    }

    /// A draft without a name leaves nothing behind when the program is killed, but not every file system has them.
    void open_draft() {
#ifdef O_TMPFILE
        if (::access("/proc/self/fd", X_OK) == 0) {
            file_ = detail::Descriptor(::open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
        }
#endif
        if (!file_) {
            name_draft([&](const char* name) {
                file_ = detail::Descriptor(::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
                return static_cast<bool>(file_);
            });
        }
    }

    template <class Create>
    bool name_draft(Create create) {
        for (std::size_t attempt = 0;; ++attempt) {
            const std::filesystem::path name =
                folder() / (".catmotif-" + std::to_string(::getpid()) + '-' + std::to_string(attempt));
            if (create(name.c_str())) {
                draft_ = name;
                return true;
            }
            if (errno != EEXIST) {
                return false;
            }
        }
    }

    /// Lets the disk work on a long file while the rest is made, so that `sync` has little to wait for.
    void write_behind([[maybe_unused]] std::size_t written) noexcept {
#ifdef SYNC_FILE_RANGE_WRITE
        if (replaces() && (behind_ += written) >= std::size_t{8} << 20U) {
            behind_ = 0;
            ::sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
        }
#endif
    }

    void send(std::string_view bytes) {
        const std::string shown = terminal_ ? terminal_safe(bytes, "\n\t") : std::string();
        for (bytes = terminal_ ? shown : bytes; !bytes.empty();) {
            synced_ = false;
            const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
            if (written >= 0) {
                bytes.remove_prefix(static_cast<std::size_t>(written));
                write_behind(static_cast<std::size_t>(written));
            } else if (errno == EPIPE) {
                throw ClosedPipe({name_}, "the program that was reading it has ended");
            } else if (errno == EAGAIN) {
                pollfd wait{file_.get(), POLLOUT, 0};
                ::poll(&wait, 1, -1);
            } else if (errno != EINTR) {
                detail::refuse_file(name_, "write");
            }
        }
    }

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path draft_;
    detail::Descriptor file_;
    std::string buffer_;
    std::size_t behind_ = 0;
    bool standard_ = false;
    bool terminal_ = false;
    bool synced_ = false;
};

/// Writes a file, whole or not at all. Throws IoError.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace catmotif
