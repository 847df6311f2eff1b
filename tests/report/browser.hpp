#pragma once

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catmotif/io/descriptor.hpp>

#include "support/temp_folder.hpp"

namespace catmotif::test {

/// Headless Chromium, driven by its DevTools protocol over a pair of descriptors. It can resolve no host.
class Browser {
public:
    using Json = nlohmann::json;

    [[nodiscard]] static bool installed() { return std::system("command -v chromium >/dev/null") == 0; }

    Browser() {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throw std::runtime_error("cannot make a channel to the browser");
        }
        channel_ = detail::Descriptor(ends[0]);
        const detail::Descriptor far_end(ends[1]);
        const std::string profile = "--user-data-dir=" + folder_ / "profile";
        process_ = ::fork();
        if (process_ == 0) {
            const int quiet = ::open("/dev/null", O_WRONLY);
            const int end = ::fcntl(ends[1], F_DUPFD, 10);
            ::dup2(quiet, STDOUT_FILENO);
            ::dup2(quiet, STDERR_FILENO);
            ::dup2(end, 3);
            ::dup2(end, 4);
            // Its sandbox cannot start as root.
            const char* sandbox = ::geteuid() == 0 ? "--no-sandbox" : nullptr;
            ::execlp("chromium", "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                     "--disable-background-networking", "--disable-component-update", "--disable-sync",
                     "--remote-debugging-pipe", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
                     profile.c_str(), "about:blank", sandbox, nullptr);
            ::_exit(127);
        }
        const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
        session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
        for (const char* domain : {"Page.enable", "Network.enable", "Log.enable", "Runtime.enable"}) {
            call(domain);
        }
    }

    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    /// The browser ends when its channel closes.
    ~Browser() {
        channel_ = detail::Descriptor();
        ::waitpid(process_, nullptr, 0);
    }

    /// What the open page logged or threw, and what it asked for beside itself and its inline data.
    std::vector<std::string> complaints;
    std::vector<std::string> requests;

    /// Saves `html` as a local file, and loads it in a window of `width` pixels.
    void open(const std::string& html, int width = 1200) {
        call("Emulation.setDeviceMetricsOverride",
             {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
        url_ = "file://" + folder_.write("page" + std::to_string(calls_) + ".html", html);
        complaints.clear();
        requests.clear();
        call("Page.navigate", {{"url", url_}});
        evaluate("new Promise(done => document.readyState == 'complete' ? done(0) : onload = () => done(0))");
    }

    Json evaluate(const std::string& script) {
        const Json answer =
            call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
        return answer.at("result").at("value");
    }

    /// Clicks with the mouse on the first match of a CSS selector.
    void click(const std::string& selector) {
        const Json box = evaluate("{ const e = document.querySelector('" + selector +
                                  "'); e.scrollIntoView(); e.getBoundingClientRect().toJSON() }");
        for (const char* type : {"mousePressed", "mouseReleased"}) {
            call("Input.dispatchMouseEvent", {{"type", type},
                                              {"x", box["x"].get<double>() + 8},
                                              {"y", box["y"].get<double>() + 8},
                                              {"button", "left"},
                                              {"clickCount", 1}});
        }
    }

    Json call(const std::string& method, const Json& parameters = Json::object()) {
        Json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
        if (!session_.empty()) {
            request["sessionId"] = session_;
        }
        const std::string text = request.dump();
        ::send(channel_.get(), text.c_str(), text.size() + 1, MSG_NOSIGNAL);
        for (Json message = receive();; message = receive()) {
            if (message.value("id", 0) == calls_) {
                return message.at("result");
            }
            const std::string event = message.value("method", "");
            if (event == "Log.entryAdded" || event == "Runtime.exceptionThrown" ||
                event == "Runtime.consoleAPICalled") {
                complaints.push_back(message.dump());
            } else if (event == "Network.requestWillBeSent") {
                const std::string url = message["params"]["request"]["url"];
                if (url != url_ && !url.starts_with("data:")) {
                    requests.push_back(url);
                }
            }
        }
    }

private:
    Json receive() {
        while (unread_.find('\0') == std::string::npos) {
            std::array<char, 65536> bytes{};
            pollfd wait{channel_.get(), POLLIN, 0};
            const ssize_t count = ::poll(&wait, 1, 120'000) == 1 ? ::read(wait.fd, bytes.data(), bytes.size()) : 0;
            if (count <= 0) {
                throw std::runtime_error("the browser does not answer");
            }
            unread_.append(bytes.data(), static_cast<std::size_t>(count));
        }
        Json message = Json::parse(unread_.c_str());
        unread_.erase(0, unread_.find('\0') + 1);
        return message;
    }

    TempFolder folder_;
    detail::Descriptor channel_;
    pid_t process_ = 0;
    int calls_ = 0;
    std::string session_;
    std::string url_;
    std::string unread_;
};

}  // namespace catmotif::test
