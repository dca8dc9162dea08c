#include "frontend/cuda_grammar.hpp"

namespace clprove::test {
namespace {

/// Ways to declare the constant $1 with the value $2.
const std::vector<std::string> kConstants{
    "constexpr int $1 = $2;",
    "static const int $1{$2};",
    "constexpr int $1($2);",
    "constexpr int ($1) = $2;",
    "constexpr int $1_a = 1, ($1) = $2;",
    "constexpr int $1_a = 1 < 2 ? 3 : 4, $1 = $2;",
    "constexpr int $1_a = $2; constexpr int $1($1_a);",
    "using $1_t = int; constexpr $1_t ($1) = $2;",
    "using $1_t = int; constexpr $1_t ($1){$2};",
    "[[maybe_unused]] constexpr int $1 __attribute__((aligned(8))) = $2;",
    "constexpr auto $1 = [](int x) { return x; }($2);",
    "enum { $1_a = 1 < 2, $1 = $2 };",
    "typedef enum $1_e : short { $1 [[maybe_unused]] = $2 } $1_t;",
    "enum class $1_e { $1 = $2 }; using enum $1_e;",
    "namespace $1_n { constexpr int $1 = $2; } using $1_n::$1;",
    "inline namespace $1_n { constexpr int $1 = $2; }",
    "extern \"C++\" { constexpr int $1 = $2; }",
    "DECLARE($1, $2)",
};

/// The type $1 with the size $2.
const std::vector<std::string> kTypeForms{
    "struct $1 { char bytes[$2]; };",
    "struct $1_b { char bytes[$2]; }; class $1 final : public $1_b {};",
    "union __attribute__((packed)) $1 { int word; char bytes[$2]; };",
    "typedef struct { char bytes[$2]; } *$1_p, $1;",
    "struct $1_b { char bytes[$2]; }; typedef $1_b ($1);",
    "struct $1_b { char bytes[$2]; }; $1_b typedef $1;",
    "template <int N> struct $1_b { char bytes[N]; }; typedef $1_b<$2> ($1);",
    "template <int N, bool = N < 3> struct $1_b { char bytes[N]; }; using $1 = $1_b<$2>;",
    "struct $1_b { char bytes[$2]; }; using $1 [[maybe_unused]] = decltype($1_b{});",
    "struct $1; struct $1 { struct In; char bytes[$2]; }; struct $1::In {};",
};

/// The variable $1 of the host, with the size $2.
const std::vector<std::string> kVariables{
    "@type($1_t, $2) $1_t $1;",
    "char $1[$2]{};",
    "char $1_a, (&$1)[$2] = *new char[1][$2];",
    "struct { char bytes[$2]; } $1_a, $1;",
    "@type($1_t, $2) $1_t $1_a; $1_t $1($1_a);",
    "struct $1_c { typedef char Inner[$2]; }; $1_c::Inner ($1);",
    "struct $1_t { char a, b[$2]; }; auto [$1_a, $1] = $1_t{};",
};

/// The function $1 with the parameters $2 and the result $3.
const std::vector<std::string> kFunctions{
    "$d int $1$2 { return $3; }",
    "static $d int ($1)$2 noexcept { return $3; }",
    "$d auto $1$2 { return $3; }",
    "constexpr int $1$2 { return $3; }",
    "using $1_$3 = int; $d auto $1$2 -> $1_$3 { return $3; }",
    "using $1_$3 = int; $d $1_$3 ($1)$2 { return $3; }",
    "$d int $1$2; $d int $1$2 { return $3; }",
    "[[nodiscard]] $d __attribute__((noinline)) decltype(1 + 1) $1$2 { return $3; }",
    "extern \"C++\" $d int $1$2 { return $3; }",
    "namespace $1_$3 { $d int $1$2 { return $3; } } using $1_$3::$1;",
    "template <int N = $3> $d int $1$2 { return N; }",
    "template <int N = $3, std::enable_if_t<N < 9999, int> = 0> $d int $1$2 { return N; }",
    "template <int N = $3> $d std::enable_if_t<N < 9999, int> $1$2 { return N; }",
    "template <class T = int> requires true && (sizeof(T) > 1) $d int $1$2 { return $3; }",
    "template <class T = int> requires requires (T t) { -t; } $d int $1$2 { return $3; }",
    "template <class T = int> $d int $1$2 requires requires { T(); } && (1 < 2) { return $3; }",
};

/// Ways for `probe$n()` to give $1.
const std::vector<std::string> kUses{
    "$d int probe$n() { return $1; }",
    "$d int probe$n(int x = $1) { return x; }",
    "$d int probe$n(int x) { return x; }\n$d int probe$n(int = $1);",
    "$d int probe$n() { return [] { return $1; }(); }",
    "struct U$n { int x = $1; };\n$d int probe$n() { return U$n{}.x; }",
    R"(struct U$n { int x, y; $d U$n(); };
       $d U$n::U$n() : y{0} { x = $1; }
       $d int probe$n() { return U$n().x; })",
    R"(struct U$n { int x; $d U$n() : x{$1} {} $d operator int() const { return x; } };
       $d int probe$n() { return U$n(); })",
    R"(struct U$n { int* p; $d ~U$n() { *p = $1; } };
       $d int probe$n() { int x = 0; { U$n u{&x}; } return x; })",
    R"(template <class T> struct U$n { $d int run$n(); };
       template <class T> $d int U$n<T>::run$n() { return $1; }
       $d int probe$n() { U$n<int> u; return (&u)->run$n(); })",
};

/// Each has what stands outside the namespace `in$n`, and then what stands within.
const std::vector<std::string> kPuzzles{
    // An inner name hides an outer one.
    "@constant(c$n, $v) @in() ?@constant(c$n, $v) @out(int(c$n))",
    "@constant(c$n, $v) @in() ?@constant(c$n, $v) @out(int(c$n))",
    "@type(T$n, $v) @in() ?@type(T$n, $v) @out(sizeof(@typeOf(T$n)))",
    "@type(T$n, $v) @in() ?@type(T$n, $v) @out(sizeof(@typeOf(T$n)))",
    "@variable(v$n, $v) @in() ?@variable(v$n, $v) @out(sizeof(v$n))",
    "@function(f$n, (int), $v) @in() ?@function(f$n, (long), $v) @out(f$n(1))",
    R"(namespace a$n { @constant(c$n, $v) }
       namespace b$n::deep { @constant(c$n, $v) } @in()
       ?namespace a$n = b$n::deep; @out(int(a$n::c$n)))",
    R"(struct A$n { int x = $v; }; struct B$n { int x = $v; }; struct C$n : A$n, B$n {};
       using Base$n = A$n; @in() ?using Base$n = B$n; @out(C$n().Base$n::x))",
    // Overloads, and where they are found.
    R"(@in() @function(f$n, (long), $v)
       ?@function(f$n, (int), $v) @out(f$n('a' + 1)))",
    R"(@function(f$n, (long), $v)
       namespace far$n { @function(f$n, (int), $v) }
       ?using namespace far$n; @in() @out(f$n(1)))",
    R"(template <class T> $d int f$n(const volatile T*) { return $v; }
       namespace far$n { struct S$n {};
       ?$d int f$n(S$n*) { return $v; }
       } @in() @out(f$n((far$n::S$n*)nullptr)))",
    R"($d int f$n(void*) { return $v; }
       template <class T> $d int g$n(T t) { return f$n(&t); }
       struct S$n { @maybe(friend $d int f$n(S$n*) { return $v; }) }; @in() @out(g$n(S$n{})))",
    R"($d int f$n(long) { return $v; }
       $d int f$n(int, int x) { return x; }
       ?$d int f$n(int, int = $v); @in() @out(f$n(1)))",
    R"(struct B$n { $d int f$n(int) { return $v; } };
       struct S$n : B$n { @maybe(using B$n::f$n;) $d int f$n(long) { return $v; } };
       @in() @out(S$n().f$n(1)))",
    // Specialisations.
    R"(template <class T> $d int f$n(T) { return $v; }
       ?template <> $d int f$n@maybe(<int>)(int) { return $v; }
       ?template int f$n(long); @in() @out(f$n(1)))",
    R"(namespace far$n { template <class T> struct S$n { static constexpr int x = $v; }; }
       ?template <class T> struct far$n::S$n<T*> { static constexpr int x = $v; };
       ?namespace far$n { template <> struct S$n<int*> { enum { x = $v }; }; }
       @in() @out(far$n::S$n<int*>::x))",
    R"(template <class T> constexpr int c$n = $v;
       ?template <class T> constexpr int c$n<T*> = $v;
       ?template <> constexpr int c$n<int*>{$v}; @in() @out(c$n<int*>))",
    R"(template <class T> struct S$n { $d int f$n() { return $v; } }; using A$n = S$n<int>;
       ?template <> $d int @either(A$n, S$n<int>)::f$n() { return $v; }
       @in() @out(S$n<int>().f$n()))",
    R"(template <class T> struct S$n { static const int c$n; };
       template <class T> const int S$n<T>::c$n = $v;
       ?template <> const int S$n<int>::c$n = $v; @in() @out(S$n<int>().c$n))",
    R"(template <class T> struct S$n { $d S$n(T) {} char bytes[sizeof(T)]; };
       ?S$n(int) -> S$n<long>; @in() @out(sizeof(S$n(1))))",
    // What is called without its name.
    R"(struct S$n { $d operator int() const { return $v; } };
       ?$d int @either(operator+, (operator+))(S$n, int) { return $v; } @in() @out(S$n() + 1))",
    R"(enum E$n { e$n = $v };
       namespace far$n { $d int operator|(E$n, E$n) { return $v; } } @in()
       ?using far$n::operator @either(|, bitor); @out(e$n | e$n))",
    R"($d int operator""_u$n(const char*) { return $v; }
       ?$d int operator""_u$n(unsigned long long) { return $v; } @in() @out(1_u$n))",
    R"(struct S$n { int x[2] = {$v, $v}; };
       $d int* begin(const S$n& s) { return const_cast<int*>(s.x); }
       $d int* end(S$n& s) { return s.x + 2; }
       ?$d int* begin(S$n& s) { return s.x + 1; }
       $d int sum$n() { int n = 0; for (int x : S$n()) n += x; return n; } @in() @out(sum$n()))",
    R"(struct S$n { int x = $v; template <int> $d int get() const { return $v; } };
       template <> struct std::tuple_element<0, S$n> { using type = int; };
       ?namespace std { template <> struct tuple_size<S$n> { enum { value = 1 }; }; }
       $d int first$n() { auto [x] = S$n(); return x; } @in() @out(first$n()))",
    // What only types can see.
    R"(@type(A$n, $v)
       @type(B$n, $v)
       @maybe($d) A$n h$n(long);
       ?B$n h$n(int) @either(;, { throw 1; }) @in() @out(sizeof(@resultOf(h$n))))",
    R"(struct S$n { @maybe(void show$n() { throw 1; }) }; @in() @detect(show$n()))",
    R"(struct S$n { @maybe(int* begin() { throw 1; }) }; @in() @detect(begin()))",
    R"(struct S$n { @maybe(int operator-() { throw 1; }) }; @in() @detect(operator-()))",
    R"(struct S$n { @maybe(S$n(int, int) { throw 1; }) }; @in()
       template <class T> $d auto has$n(T*) -> decltype(T(1, 2), 1) { return $v; }
       $d int has$n(void*) { return $v; } @out(has$n((S$n*)nullptr)))",
    R"(struct S$n { char c; @maybe(virtual void show$n() {}) }; @in() @out(sizeof(S$n)))",
    R"(struct S$n { @maybe(S$n(const S$n&) {}) }; @in() @out(__is_trivially_copyable(S$n)))",
    R"x(?void pack$n() { _Pragma("pack(1)") }
       struct S$n { char c; int x; };
       _Pragma("pack()") @in() @out(sizeof(S$n)))x",
    R"x(#define M$n $v
       ?void redefine$n() { _Pragma("push_macro(\"M$n\")") }
       #undef M$n
       #define M$n $v
       _Pragma("pop_macro(\"M$n\")") @in() @out(M$n))x",
};

const std::vector<std::string> kHostCode{
    "int unrelated$n(int x) try { return x / 2; } catch (...) { return '}'; }",
    "struct Unrelated$n { virtual ~Unrelated$n() {} int x : 3; void probe0() { throw x; } };",
    "const char* unrelated$n = R\"x(} \" {)x\";",
    "template <class T> bool unrelated$n(T a, T b) { return a < b || b > a; }",
    "auto unrelated$n = [](auto x) { return x; };",
    "int (*unrelated$n(int))(int) { return nullptr; }",
    "enum Unrelated$n {}; bool operator<(Unrelated$n, Unrelated$n) { return false; }",
    "static_assert(sizeof(int) < 8, \"{\");",
    "__global__ void unrelated$n(int* out) { *out = $v; }",
};

const std::vector<std::string> kBrokenCode{
    "void wrong$n() { @mistake() }",
    "template <class T> auto wrong$n(T) { @mistake() }",
    "struct Wrong$n { Wrong$n() { @mistake() } int operator()() { @mistake() } };",
    "struct Wrong$n { void f(); }; void Wrong$n::f() { @mistake() }",
    "struct Wrong$n {}; int operator-(Wrong$n) { @mistake() }",
    "struct Wrong$n : Missing { Missing x; Wrong$n(Missing); };",
    "Missing wrong$n(Missing x, missing::List<int> out) { return x; }",
    "Missing wrong$n = missing(1);",
    "using Wrong$n = missing::List<int>;",
    "using namespace missing;",
    "typedef void (*Wrong$n)(Missing, int probe0);",
    "Missing *wrong$n = 0, *other$n = k;",
    "MISSING_PUSH(a) MISSING_IGNORE(b) void wrong$n(int* out) { @mistake() }",
    "static_assert(sizeof(Missing) == 0);",
    "MISSING_TEST(wrong$n, other) { @mistake() }",
};

}  // namespace

const std::map<std::string, std::vector<std::string>>& cudaGrammar() {
  static const std::map<std::string, std::vector<std::string>> kRules{
      {"puzzle", kPuzzles},
      {"in",
       {"\nnamespace in$n {\n", "\nnamespace in$n __attribute__((visibility(\"default\"))) {\n"}},
      {"out", {"\n@use($1)\n}"}},
      {"use", kUses},
      {"constant", kConstants},
      {"type", kTypeForms},
      {"variable", kVariables},
      {"function", kFunctions},
      {"typeOf", {"$1", "$1", "decltype(std::declval<auto (*)() -> $1>()())"}},
      {"resultOf", {"$1(1)", "decltype($1(1))", "($1)(1)"}},
      {"detect",
       {R"(template <class T> $d auto has$n(T* t) -> decltype(t->$1, 1) { return $v; }
           $d int has$n(void*) { return $v; } @out(has$n((S$n*)nullptr)))",
        R"(template <class T, class = decltype(std::declval<T>().$1)> $d int has$n(T*) { return $v; }
           $d int has$n(void*) { return $v; } @out(has$n((S$n*)nullptr)))",
        R"(template <class T> concept Has$n = requires (T t) { t.$1; }; @out(Has$n<S$n>))"}},
      {"maybe", {"$1", "$1", "$1", ""}},
      {"either", {"$1", "$2"}},
      {"host", kHostCode},
      {"broken", kBrokenCode},
      {"mistake", {"missing(1);", "int x = ;", "f(1, [2;", "return 1 2 )", "Missing<<<1>>> x"}},
      {"unclosed",
       {"int wrong$n = 1", "int wrong$n", "void wrong$n(int)", "MISSING_MACRO(wrong$n)",
        "MISSING_MACRO", "struct Wrong$n {}", "using Wrong$n = int",
        "int wrong$n[1], other$n = wrong$n[0]", "int wrong$n[] = {1}", "auto wrong$n = [] {}",
        "auto wrong$n() -> int", "void wrong$n() = delete", "int wrong$n(), other$n()",
        "static_assert(true)", "namespace wrong$n {} using namespace wrong$n",
        "template <class> struct Wrong$n {}; template struct Wrong$n<int>"}},
  };
  return kRules;
}

}  // namespace clprove::test
