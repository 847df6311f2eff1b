#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace catmotif::test {

/// All the bytes of a file. Throws if it cannot be opened.
[[nodiscard]] inline std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot open " + path.string());
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

/// A new folder that is removed, with all in it, at the end of the scope.
class TempFolder {
public:
    TempFolder() : path_((std::filesystem::temp_directory_path() / "catmotif-XXXXXX").string()) {
        if (::mkdtemp(path_.data()) == nullptr) {
            throw std::runtime_error("cannot make " + path_);
        }
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    /// The path of a file in the folder.
    [[nodiscard]] std::string operator/(std::string_view name) const { return path_ + '/' + std::string(name); }

    /// Writes a file, and returns its path.
    std::string write(std::string_view name, std::string_view bytes) const {
        std::ofstream(*this / name, std::ios::binary) << bytes;
        return *this / name;
    }
    [[nodiscard]] std::string read(std::string_view name) const { return read_file(*this / name); }

    /// The number of entries, hidden ones included.
    [[nodiscard]] std::ptrdiff_t entries() const {
        return std::distance(std::filesystem::directory_iterator(path_), {});
    }

private:
    std::string path_;
};

}  // namespace catmotif::test
