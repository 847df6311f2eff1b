#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <unistd.h>

#include <catmotif/io/descriptor.hpp>
#include <catmotif/model/table_rows.hpp>

// What a second pass over a stream needs, kept on disk. The files lie in TMPDIR without a name, so nothing is left
// behind. Every member throws IoError if the system refuses.

namespace catmotif {

/// Values that are written in order, and then read back in order.
class Spool {
public:
    Spool() {
        const char* folder = std::getenv("TMPDIR");
        const std::string place = folder != nullptr && *folder != 0 ? folder : "/tmp";
        name_ = "a temporary file in " + place + " (TMPDIR)";
        std::string path = place + "/catmotif-XXXXXX";
        const int descriptor = ::mkstemp(path.data());
        check(descriptor >= 0, "write");
        ::unlink(path.c_str());
        file_.reset(::fdopen(descriptor, "w+b"));
        check(file_ != nullptr, "write");
    }

    template <std::integral Value>
    void write(std::span<const Value> values) {
        check(values.empty() || std::fwrite(values.data(), sizeof(Value), values.size(), file_.get()) == values.size(),
              "write");
    }

    /// Ends the writing, and starts reading at the first value.
    void rewind() { check(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0, "write"); }

    /// The next `count` values, which must be there.
    template <std::integral Value>
    [[nodiscard]] std::vector<Value> read(std::size_t count) {
        std::vector<Value> values(count);
        check(count == 0 || std::fread(values.data(), sizeof(Value), count, file_.get()) == count, "read");
        return values;
    }

private:
    struct Close {
        void operator()(std::FILE* file) const noexcept { std::fclose(file); }
    };

    void check(bool worked, const char* action) const {
        if (!worked) {
            detail::refuse_file(name_, action);
        }
    }

    std::string name_;
    std::unique_ptr<std::FILE, Close> file_;
};

/// The rows of one table, for a stream that cannot be read twice.
class RowSpool {
public:
    void append(const TableRows& rows) {
        if (rows.size() == 0) {
            return;
        }
        packed_.clear();
        packed_.append(rows);
        const std::size_t size = packed_.bytes().size();
        spool_.write<std::size_t>({&size, 1});
        spool_.write<char>(packed_.bytes());
        ++batches_;
    }

    /// Calls `consume` with each batch, in order. Append nothing afterwards.
    void replay(const std::function<void(const TableRows&)>& consume) {
        spool_.rewind();
        for (std::uint64_t batch = 0; batch < batches_; ++batch) {
            const std::vector<char> bytes = spool_.read<char>(spool_.read<std::size_t>(1)[0]);
            consume(packed_.unpack({bytes.data(), bytes.size()}));
        }
    }

private:
    Spool spool_;
    detail::PackedRows packed_;
    std::uint64_t batches_ = 0;
};

}  // namespace catmotif
