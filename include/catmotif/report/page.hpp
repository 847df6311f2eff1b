#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catmotif/io/number_text.hpp>
#include <catmotif/io/safe_text.hpp>

// The parts of a page. A page has no script, and its policy lets it load nothing. A parameter named `html` or ending
// in `_html` is markup; any other is text, which is escaped.

namespace catmotif {

struct ReportOptions {
    /// What was analysed, such as the name of its file.
    std::string subject{};
    int threads = 0;
};

namespace detail {

/// Any bytes as markup that shows them, cut after about `most` bytes.
[[nodiscard]] inline std::string escape_html(std::string_view text, std::size_t most = 80) {
    std::size_t end = 0;
    while (end < std::min(text.size(), most)) {
        end += std::max<std::size_t>(1, utf8_length(text.substr(end)));
    }
    std::string html;
    for (const char character : terminal_safe(text.substr(0, end))) {
        if (std::string_view("<>&\"'").find(character) == std::string_view::npos) {
            html += character;
        } else {
            html += "&#" + std::to_string(int{character}) + ';';
        }
    }
    return end < text.size() ? html + "…" : html;
}

/// `<tag attributes>html</tag>`.
[[nodiscard]] inline std::string element(std::string_view tag, std::string_view html,
                                         std::string_view attributes = {}) {
    std::string out = "<";
    out.append(tag).append(attributes.empty() ? "" : " ").append(attributes).append(">");
    return out.append(html).append("</").append(tag).append(">");
}

[[nodiscard]] inline std::string aside(std::string_view html) { return element("span", html, "class=aside"); }

/// A user's name for something.
[[nodiscard]] inline std::string chip(std::string_view text) { return element("bdi", escape_html(text)) + ' '; }

/// A table that scrolls sideways if it must. The first row is its head.
[[nodiscard]] inline std::string table(const std::vector<std::vector<std::string>>& rows_html, std::string_view kind) {
    std::string html;
    for (const std::vector<std::string>& row : rows_html) {
        html += "<tr>";
        for (const std::string& cell : row) {
            html += element(&row == &rows_html.front() ? "th" : "td", cell);
        }
        html += "</tr>\n";
    }
    return element("div", element("table", html, "class=" + std::string(kind)), "class=scroll");
}

[[nodiscard]] inline std::string figure(std::string_view caption_html, std::string_view html) {
    return element("figure", element("figcaption", caption_html).append(html));
}

/// Figures side by side, as far as the width allows.
[[nodiscard]] inline std::string figures(std::string_view html) { return element("div", html, "class=figures"); }

inline constexpr std::string_view page_style = R"(
:root{color-scheme:light dark;--paper:#fff;--text:#1b2330;--soft:#5a6575;--line:#d9dee6;--tint:#eef2f8;--ink:#2a5fb4}
@media(prefers-color-scheme:dark){:root{--paper:#14181f;--text:#e4e8ee;--soft:#9aa5b5;--line:#333c49;--tint:#222a36;--ink:#7fabf0}}
*{box-sizing:border-box}
body{margin:0 auto;padding:24px 16px 48px;max-width:1100px;background:var(--paper);color:var(--text);font:15px/1.5 system-ui,sans-serif}
h1{font-size:1.6em;line-height:1.25;margin:0;overflow-wrap:anywhere}
h2{font-size:1.2em;margin:36px 0 2px}
p{margin:4px 0 12px;color:var(--soft);overflow-wrap:anywhere}
dl{display:grid;grid-template-columns:repeat(auto-fit,minmax(140px,1fr));gap:8px;margin:16px 0}
dl div{background:var(--tint);border-radius:6px;padding:8px 12px}
dt,.aside{color:var(--soft);font-size:.87em}
dd{margin:0;font-size:1.25em;font-weight:600;overflow-wrap:anywhere}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,360px),1fr));gap:16px 28px}
figure{margin:0}
figcaption{font-weight:600;margin-bottom:4px}
img{display:block;width:100%;aspect-ratio:1;image-rendering:pixelated;border:1px solid var(--line)}
svg{display:block;width:100%;font-size:12px}
svg text{fill:var(--soft)}
svg line{stroke:var(--line)}
svg rect,svg circle{fill:var(--ink)}
svg polyline{fill:none;stroke:var(--ink);stroke-width:2;stroke-linejoin:round}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
th{color:var(--soft);font-size:.87em;font-weight:600}
th,td{padding:5px 14px 5px 0;border-bottom:1px solid var(--line);text-align:right;vertical-align:baseline;white-space:nowrap}
.groups :is(th,td):nth-child(n+3){text-align:left}
.groups td:not(:last-child) bdi{white-space:pre}
.groups :is(th,td):last-child{width:100%;white-space:normal;padding-right:0}
bdi{display:inline-block;margin:1px 0;padding:0 6px;border-radius:4px;background:var(--tint);font-size:.92em;white-space:pre-wrap;overflow-wrap:anywhere}
.common bdi{background:none;color:var(--soft);padding:0 3px}
.bar{display:inline-block;width:80px;height:8px;margin-right:6px;background:var(--tint)}
.bar i{display:block;height:100%;background:var(--ink)}
.mark{display:inline-block;margin-right:14px}
summary{cursor:pointer;padding:3px 0}
.tree details>:not(summary){margin-left:4px;padding-left:min(22px,2vw);border-left:1px solid var(--line)}
.tree div{padding:3px 0}
.tree div::before{content:"·";display:inline-block;width:1.06em}
b{font-weight:600}
@media(max-width:640px){
.groups tr{display:flex;flex-wrap:wrap;align-items:baseline;border-bottom:1px solid var(--line);padding:4px 0}
.groups :is(th,td){border:0;padding:1px 12px 1px 0;min-width:64px;text-align:left}
.bar{display:none}
.runs{font-size:.8em}
.runs :is(th,td){padding-right:6px}
.runs th{white-space:normal;vertical-align:bottom}
.groups th:last-child{display:none}}
)";

/// A page, from the top down.
class Page {
public:
    /// The title is `kind`, with " of " and the subject if there is one.
    Page(std::string_view kind, const ReportOptions& options, std::string_view lead_html)
        : title_(std::string(kind) + (options.subject.empty() ? "" : " of " + escape_html(options.subject, 200))),
          body_(element("h1", title_) + element("p", lead_html)) {}

    /// One of the headline figures, which stand above every section.
    void fact(std::string_view name_html, std::string_view html) {
        facts_ += element("div", element("dt", name_html) + element("dd", html));
    }

    void section(std::string_view heading_html, std::string_view lead_html, std::string_view html) {
        sections_ +=
            element("section", element("h2", heading_html).append(element("p", lead_html)).append(html)) + '\n';
    }

    [[nodiscard]] std::string finish() const {
        return "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n"
               "<meta http-equiv=Content-Security-Policy "
               "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
               "<meta name=viewport content=\"width=device-width,initial-scale=1\"><link rel=icon href=\"data:,\">\n" +
               element("title", title_) + element("style", page_style) + "</head>\n" +
               element("body", body_ + element("dl", facts_) + '\n' + sections_) + "</html>\n";
    }

private:
    std::string title_;
    std::string body_;
    std::string facts_;
    std::string sections_;
};

}  // namespace detail
}  // namespace catmotif
