#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace catmotif::detail {

template <class Signature>
class FunctionRef;

/// A callable that is borrowed, not copied. It lets an engine be compiled once for every caller's lambda.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <class Callable>
    requires(!std::same_as<Callable, FunctionRef> && std::is_invocable_r_v<Result, const Callable&, Arguments...>)
        FunctionRef(const Callable& callable)
    noexcept
        : callable_(std::addressof(callable)), call_([](const void* target, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(callable_, std::forward<Arguments>(arguments)...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

}  // namespace catmotif::detail
