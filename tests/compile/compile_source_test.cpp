#include "app/compile/compile_source.hpp"

#include <gmock/gmock.h>

#include <set>

#include "app/base/words.hpp"
#include "app/compile/compile_program.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/nvrtc/stand_ins.hpp"
#include "app/compile/parse_source.hpp"
#include "app/compile/ptx/syntax.hpp"
#include "app/platform/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/errors.hpp"

namespace gridscope::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string valid_kernel() { return "__global__ void k(int* p) { p[threadIdx.x] = 1; }\n"; }

/// Of a source in which nothing had to be left out for its errors.
std::vector<std::string> kernels_of(const std::string& source, std::string_view wanted = "") {
  const Compiled compiled = compile_source(source, wanted);
  for (const Diagnostic& warning : compiled.warnings) EXPECT_FALSE(warning.error) << warning.message;
  std::vector<std::string> names;
  for (const KernelEntry& entry : compiled.kernels) {
    EXPECT_THAT(compiled.ptx, HasSubstr(".entry " + entry.symbol + "("));
    names.push_back(entry.name);
  }
  return names;
}

CompileError failure_of(const std::string& source, std::string_view wanted = "") {
  try {
    compile_source(source, wanted);
  } catch (const CompileError& error) {
    return error;
  }
  return CompileError("It compiled.");
}

std::string block_of(const std::string& globals, const std::string& in_main) {
  const Compiled compiled =
      compile_source(globals + "\n" + valid_kernel() + "int main(int argc) {\n" + in_main + "\n}", "");
  const std::optional<Dim3> block = compiled.kernels.at(0).block;
  return block ? compact(*block, block->rank()) : "";
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

constexpr std::string_view homework = R"x(#include <iostream>
#include <vector>
#include "timer.h"
#define CHECK(call) do { cudaError_t e = (call); \
  if (e) std::cerr << e; } while (0)
#define BOTH __host__ __device__
#define KERNEL extern "C" __global__
using namespace std;
using namespace std::chrono;
using std::cout;
static std::mt19937 random(7);
const std::string title = R"(a } brace)";
vector<int> numbers{1, 2};
class Timer { std::vector<double> laps; public: Timer() : laps{0} {} } timer;
template <class T> void show(const vector<T>& all) {
#define STEP 2
#pragma omp parallel for
  for (auto x : all) cout << '{' << x;
}
typedef struct { float x; } Point;
enum Side { left, right };
constexpr int twice(int n) { return 2 * n; }
namespace sizes { const int tile = twice(8); }
struct Box {
  Box() { cout << "made"; }
  static int count;
  void print() const;
 private:
  std::string name() { return ""; }
 public:
  BOTH int area() const { return side * side; }
  int side = 1;
};
void Box::print() const { cout << side; }
KERNEL void k(Point* p, Box box);
KERNEL void k(Point* p, Box box) { p[sizes::tile].x = box.area() + right + STEP + twice(box.side); }
int main() { k << <1, 32 >> > (nullptr, Box()); CHECK(cudaDeviceSynchronize()); }
)x";

TEST(CompileSource, AWholeProgramGivesUpItsKernel) {
  const Compiled compiled = compile_source(homework, "");
  EXPECT_THAT(compiled.kernels, ElementsAre(FieldsAre("k", "k", Dim3{32})));
  EXPECT_THAT(compiled.warnings, IsEmpty());
}

TEST(CompileSource, AUsualProgramNeedsOneRunAndKeepsItsLinesAndColumns) {
  const std::shared_ptr<const Syntax> syntax = parse_source(homework);
  const DeviceCode code = device_code(*syntax, {}, {});
  EXPECT_EQ(code.text.find("KERNEL void k"), homework.find("KERNEL void k"));
  EXPECT_EQ(lines_of(code.text).size(), lines_of(homework).size());
  EXPECT_EQ(Nvrtc().compile(with_stand_ins(code, syntax->outline)).entries.size(), 1U);
}

TEST(CompileSource, PastedTextIsCleanedFirst) {
  const Program compiled = compile_program("__global__ void k(ﬂoat* p) {\r\n*p = –1; }", "");
  EXPECT_EQ(compiled.source, "__global__ void k(float* p) {\n*p = -1; }");
  EXPECT_THAT(compiled.replaced, HasSubstr("lines 1 and 2"));
}

TEST(CompileSource, BrokenHostCodeHidesNoKernel) {
  for (const char* after : {"int main() { Unknown u = oops }", "int main() { if (1) { f(; }", "int main() { } f(); } }",
                            "int main() { puts(\"open); }", "int main() { /* open"}) {
    EXPECT_THAT(kernels_of(valid_kernel() + after), ElementsAre("k")) << after;
  }
  for (const char* before : {"void f() { if (1) {\n", "int n = 3\n", "void f(int)\n", "struct Host { oops x; }\n"}) {
    EXPECT_THAT(kernels_of(before + valid_kernel()), ElementsAre("k")) << before;
  }
}

TEST(CompileSource, AHostConstantMayShareItsNameWithALocal) {
  EXPECT_EQ(compile_source("const std::string p = name();\n" + valid_kernel(), "").kernels.size(), 1U);
}

TEST(CompileSource, AKernelsOwnBracesMustMatch) {
  EXPECT_THAT(failure_of("__global__ void k(int* p) {\n if (*p) *p = 1; }\n p[1] = 2;\n}\nint main() {}").diagnostics,
              Contains(FieldsAre(3, true, ::testing::_)));
  EXPECT_THAT(failure_of("\n__global__ void k(int* p) {\n *p = 1;\nint main() {}").diagnostics,
              ElementsAre(FieldsAre(2, true, HasSubstr("expected a \"}\""))));
}

TEST(CompileSource, HostCodeInAKernelIsCalledThat) {
  EXPECT_THAT(
      failure_of("int f() { return 1; }\nint g;\n__global__ void k(int* p) {\n*p = f();\n*p = g; }").diagnostics,
      ElementsAre(FieldsAre(4, true, "calling a __host__ function(\"f\") from a __global__ function is not allowed"),
                  FieldsAre(5, true, "identifier \"g\" is undefined in device code")));
  EXPECT_THAT(failure_of("__global__ int k() { return 1; }").what(), HasSubstr("must have a void return type"));
  EXPECT_THAT(failure_of("void k(int* p) { p[threadIdx.x] = 1; }").what(), HasSubstr("considered a host function"));
}

TEST(CompileSource, ErrorsAndWarningsNameTheUsersLine) {
  EXPECT_STREQ(failure_of("#include <cmath>\n#line 70 \"other.cu\"\n__global__ void k() {\n  oops; // why\n}").what(),
               "Line 4: error: identifier \"oops\" is undefined\n    oops; // why");
  EXPECT_THAT(failure_of("__global__ void k(flaot* p) {}").diagnostics.at(0).message,
              HasSubstr("\"flaot\" is undefined"));
  EXPECT_THAT(compile_source("static __global__ void k() {\nint unused; }", "").warnings,
              ElementsAre(FieldsAre(2, false, "variable \"unused\" was declared but never referenced")));
}

TEST(CompileSource, ABrokenKernelHidesOnlyItself) {
  for (const char* broken : {"__global__ void bad() { oops; }\n", "__global__ void bad() { if (1) { }\n"}) {
    const std::string source = broken + valid_kernel();
    const Compiled compiled = compile_source(source, "k");
    EXPECT_THAT(compiled.kernels,
                ElementsAre(FieldsAre("bad", "", std::nullopt), FieldsAre("k", "_Z1kPi", std::nullopt)));
    EXPECT_THAT(compiled.warnings, Contains(FieldsAre(1, true, ::testing::_)));
    EXPECT_THAT(failure_of(source, "bad").what(), HasSubstr("Line 1"));
    EXPECT_THAT(failure_of(source).what(), HasSubstr("Line 1"));
  }
}

TEST(CompileSource, SwitchedOffCodeDoesNotCount) {
  EXPECT_THAT(kernels_of(R"(#define VERSION 2
// __global__ void commented() { #include "a.h"
#if 0
#include "b.h"
  this isn't code {
template <class T> __global__ void off(T*) {
#elif VERSION > 1 && defined(__CUDACC__)
__global__ void on(int* p) {
#else
__global__ void old(int* p) {
#endif
  /* x */ int important = printf("#include <c.h>");
  *p = important;
})"),
              ElementsAre("on"));
}

TEST(CompileSource, TheUsualHeadersAreThereWithOrWithoutAnInclude) {
  const std::string uses = R"(using namespace std;
namespace cg = cooperative_groups;
constexpr float lowest = -INFINITY;
__device__ cudaError_t status;
__global__ void k(uint8_t* p, uint n, std::size_t m) {
  static_assert(numeric_limits<int>::min() == INT_MIN && numeric_limits<uint16_t>::max() == 65535);
  static_assert(FLT_MAX == 3.402823466e38F && DBL_EPSILON == 2.220446049250313e-16 && lowest < -FLT_MAX);
  assert(p != NULL);
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  p[warp.thread_rank()] = std::sqrt(M_PI) + std::max(n, 1U) + min(1, 2) + std::abs(-1) + warp.shfl_down(m, 1);
  cg::sync(cg::this_thread_block());
})";
  EXPECT_THAT(kernels_of(uses), ElementsAre("k"));
  EXPECT_THAT(kernels_of("#include <stdint.h>\n#include \"cuda_runtime.h\"\n" + uses), ElementsAre("k"));
}

TEST(CompileSource, ASourceMayDefineTheStandardNamesItself) {
  const Compiled compiled = compile_source(R"(#define M_PI 3
#define min(a, b) (a < b ? a : b)
typedef unsigned long long uint64_t;
struct uchar { int v; };
const int INT_MAX = 9;
__device__ int max(int a, int b) { return a + b; }
__global__ void k(uint64_t* p, uchar c, std::size_t n) { p[M_PI] = max(c.v, INT_MAX) + min(n, 2); })",
                                           "");
  EXPECT_EQ(compiled.kernels.size(), 1U);
  EXPECT_THAT(compiled.warnings, IsEmpty());
}

TEST(CompileSource, StandInsAreNotChargedToTheUsersLines) {
  const Compiled compiled = compile_source("__global__ void k(int* p) { *p = std::max(*p, 1); }", "");
  const ptx::Module module = ptx::read_module(compiled.ptx);
  ASSERT_EQ(module.functions.size(), 2U);
  for (const ptx::Function& function : module.functions) {
    std::set<int> lines;
    for (const ptx::Statement& statement : function.body) {
      if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) lines.insert(instruction->line);
    }
    EXPECT_THAT(lines, ElementsAre(function.is_kernel ? 1 : 0));
  }
}

TEST(CompileSource, AFailureNamesTheHeadersThatWereNotRead) {
  EXPECT_THAT(failure_of("#include <stdio.h>\n#include \"helper.h\"\n__global__ void k() { help(); }").what(),
              AllOf(HasSubstr("\"helper.h\" was not read"), Not(HasSubstr("stdio"))));
}

TEST(CompileSource, NoSpellingReadsAFile) {
  const ScratchFolder folder;
  const std::string path = (folder.path() / "private.h").string();
  write_file(path, "#error leaked\n");
  for (const char* spelling :
       {"#include \"{}\"", "# /* */ include <{}>", "%:include \"{}\"", "#inc\\\nlude \"{}\"", "#\timport \"{}\"",
        "#include_next \"{}\"", R"(??=include "{}")", "#define F \"{}\"\n#include F", "#line 1 \"{}\"\n@",
        "#pragma GCC dependency \"{}\"", "const char t[] = {{\n#embed \"{}\"\n}};", "import \"{}\";",
        "#define J(a, b) a##b\n#if J(__has_, include)(\"{}\")\n#error leak\\\ned\n#endif"}) {
    const std::string source = fmt::format(fmt::runtime(spelling), path) + "\n" + valid_kernel();
    EXPECT_THAT(complaint_of([&] { compile_source(source, ""); }), Not(HasSubstr("leaked"))) << spelling;
    // The compiler is safe by itself, whatever is taken out of the source before it.
    const NvrtcOutput output = Nvrtc().compile({source});
    EXPECT_THAT(output.ptx, Not(HasSubstr("leaked"))) << spelling;
    for (const Diagnostic& each : output.diagnostics) EXPECT_THAT(each.message, Not(HasSubstr("leaked"))) << spelling;
  }
}

TEST(CompileSource, TemplatesAreInstantiatedAsTheHostLaunchesThem) {
  EXPECT_THAT(
      kernels_of(R"(#define THREADS (4 * 32)
template <class T> __global__ void negate(const T* in, T* out) { *out = -*in; }
template <typename T, unsigned Size, bool Fast = true>
__global__ void reduce(T* p) { *p = Size; }
template <class Op> __global__ void apply(int* p) { *p = Op()(*p); }
struct Twice { __device__ int operator()(int x) const { return 2 * x; } };
template <class T> void run(T* p) { reduce<T, 8><<<1, 8>>>(p); }
int main() {
  const int half = THREADS / 2;
  unsigned char *a, *b;
  negate<int><<<1, 1>>>(0, 0);
  negate<<<1, 1>>>(b, a);
  reduce<double, THREADS><<<1, THREADS>>>(0);
  reduce<double, half><<<1, half>>>(0);
  apply<Twice><<<1, 1>>>(0);
})"),
      ElementsAre("negate<int>", "negate<unsigned char>", "reduce<double, 128>", "reduce<double, 64>", "apply<Twice>"));
}

TEST(CompileSource, OtherTemplatesGetLikelyArgumentsOrTheWantedOnes) {
  const std::string tiled =
      "template <class T, int TILE, int N, int Step = 2> __global__ void t(T* p) { *p = Step; }\n";
  EXPECT_THAT(kernels_of(tiled, "t"), ElementsAre("t<float, 16, 256>"));
  EXPECT_THAT(kernels_of(tiled, "t<double,2,3>"), ElementsAre("t<double,2,3>"));
  EXPECT_THAT(kernels_of(tiled + "template __global__ void t<int, 1, 2, 3>(int*);"), ElementsAre("t<int, 1, 2, 3>"));
  EXPECT_THAT(kernels_of(tiled + "int main() { using L = char; t<L, 1, 2><<<1, 1>>>(0); }"),
              ElementsAre("t<char, 1, 2>"));
  EXPECT_THAT(kernels_of("template <class T> __global__ void odd(T* p) { *p %= 2; }"), ElementsAre("odd<int>"));
  EXPECT_THAT(failure_of(tiled, "t<Nothing, 1, 1>").what(), HasSubstr("\"Nothing\" is undefined"));
}

TEST(CompileSource, EveryKernelHasANameOfItsOwnInSourceOrder) {
  EXPECT_THAT(kernels_of(R"(#define MAKE(name) __global__ void name() {}
static __global__ void z() {}
namespace a::b { __global__ void z() {} }
namespace { __global__ void hidden() {} }
extern "C" { __global__ void __launch_bounds__(64) plain() {} }
MAKE(made)
__global__ void both(int*) {}
__global__ void both(float*) {}
int main() {})"),
              ElementsAre("z", "a::b::z", "hidden", "plain", "made", "both(int*)", "both(float*)"));
}

TEST(CompileSource, OverloadedTemplatesAreToldApartByTheirParameters) {
  const std::string source =
      "template <class T> __global__ void k(T* p) {}\ntemplate <class T> __global__ void k(T* p, int n = 1) {}";
  EXPECT_THAT(kernels_of(source), ElementsAre("k<float>(float*)", "k<float>(float*, int)"));
  EXPECT_THAT(kernels_of(source, "k<int>(int*)"), Contains("k<int>(int*)"));
}

TEST(CompileSource, ALaunchMeansTheKernelOfItsOwnNamespace) {
  const Compiled compiled =
      compile_source(valid_kernel() + "namespace a {" + valid_kernel() + "void f() { k<<<1, 8>>>(0); } }", "");
  EXPECT_THAT(compiled.kernels,
              ElementsAre(FieldsAre("k", ::testing::_, std::nullopt), FieldsAre("a::k", ::testing::_, Dim3{8})));
}

TEST(CompileSource, TheBlockIsTheOneTheHostLaunches) {
  EXPECT_EQ(block_of("#define TPB 1 << 7", "k<<<g, TPB, 0, stream>>>(p);"), "128");
  EXPECT_EQ(block_of("const int n = 8;", "int a = 1, threads = n * 4; k<<<f(1, 2), threads>>>(p);"), "32");
  EXPECT_EQ(block_of("#define TILE 16", "dim3 grid(argc), block(TILE, TILE / 2); k<<<grid, block>>>(p);"), "16,8");
  EXPECT_EQ(block_of("const int t = 1;", "const int t = 4; dim3 b = {t, 2}; k<<<1, dim3(b.y, b.x, 3)>>>(p);"), "2,4,3");
}

TEST(CompileSource, ALaunchIsFoundInAFunctionWithTypesFromHeaders) {
  for (const std::string type :
       {"std::vector<float>", "const std::array<int, 3>&", "thrust::device_vector<int>&", "cv::Mat&", "Image<int>*"}) {
    const std::string source =
        "using namespace thrust;\n" + valid_kernel() + "void f(" + type + " v) { k<<<v.size(), 96>>>(v.data()); }";
    EXPECT_EQ(compile_source(source, "").kernels.at(0).block, Dim3{96}) << type;
  }
}

TEST(CompileSource, ALaunchIsFoundAmongNamesFromHeaders) {
  for (const char* launch :
       {"k<<<std::ceil(n / 8.0), t>>>(thrust::raw_pointer_cast(v.data()));", "k<<<cv::rows(m), t>>>((real*)p);",
        "for (int n : {100, 200}) { k<<<n, t>>>(p); }", "for (auto& each : all) k <<\t<1, t >>\t>(each);"})
    EXPECT_EQ(block_of("", std::string("int t = 96;\n") + launch), "96") << launch;
  const std::string method = "void Solver::step(Grid::View<int> v) { dim3 b(8, 4); k<<<4, b>>>(d_a); }";
  EXPECT_EQ(compile_source(valid_kernel() + method, "").kernels.at(0).block, (Dim3{8, 4}));
}

TEST(CompileSource, AnIfTakesTheBranchThatNvrtcWould) {
  for (const char* name :
       {"assert", "NULL", "__CUDACC__", "__CUDACC_DEBUG__", "__CUDACC_VER_BUILD__", "__CUDA_ARCH_LIST__", "__CUDA__",
        "__GNUC__", "__clang__", "__cpp_concepts", "__x86_64__", "_WIN32"}) {
    const std::string source =
        fmt::format("#ifdef {}\n__global__ void yes() {{}}\n#else\n__global__ void no() {{}}\n#endif", name);
    const std::string by_nvrtc = Nvrtc().compile({source}).entries.at(0).signature;
    EXPECT_EQ(kernels_of(source).at(0) + "()", by_nvrtc) << name;
  }
}

TEST(CompileSource, TheBlockMayComeFromAnyConstantExpression) {
  EXPECT_EQ(block_of("#define SQUARE(x) ((x) * (x))", "k<<<1, SQUARE(4)>>>(p);"), "16");
  EXPECT_EQ(block_of("constexpr int half(int n) { return n / 2; }\nenum { wide = 64 };", "k<<<1, half(wide)>>>(p);"),
            "32");
  EXPECT_EQ(block_of("", "std::vector<int> v(9); auto t = 8 * sizeof(int); std::cout << t; k<<<1, t>>>(v.data());"),
            "32");
}

TEST(CompileSource, BytesThatAreNotUtf8AreForCommentsAndStrings) {
  EXPECT_THAT(kernels_of("// caf\xE9\n__global__ void k() { /* \xD6\xD0 */ printf(\"caf\xE9\"); }"), ElementsAre("k"));
  EXPECT_THAT(failure_of("__global__ void k(int* p) { *p = \x96 1; }").what(), HasSubstr("not UTF-8"));
}

TEST(CompileSource, ABlockInDoubtIsNone) {
  EXPECT_EQ(block_of("", "int t = 32; std::cin >> t; k<<<1, t>>>(p);"), "");
  EXPECT_EQ(block_of("void set(int& t) { t = 1; }", "int t = 32; set(t); k<<<1, t>>>(p);"), "");
  EXPECT_EQ(block_of("", "int t = 32; scanf(\"%d\", &t); k<<<1, t>>>(p);"), "");
  EXPECT_EQ(block_of("", "int t = 32; if (argc) t = 64; k<<<1, t>>>(p);"), "");
  EXPECT_EQ(block_of("", "dim3 b(8); b.y = 4; k<<<1, b>>>(p);"), "");
  EXPECT_EQ(block_of("", "for (int t = 32; t < 99; t *= 2) k<<<1, t>>>(p);"), "");
  EXPECT_EQ(block_of("const int argc = 4;", "k<<<1, argc>>>(p);"), "");
  EXPECT_EQ(block_of("void f() { int t = 4; }", "k<<<1, t>>>(p); k<<<1, 1 / 0>>>(p); k<<<1, 0>>>(p);"), "");
}

TEST(CompileSource, WhatIsNoProgramGetsASentence) {
  EXPECT_THAT(failure_of(valid_kernel() + std::string(1, '\0')).what(), HasSubstr("NUL byte"));
  EXPECT_THAT(failure_of(std::string(2 << 20, ' ')).what(), HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(failure_of("/* " + valid_kernel()).what(), HasSubstr("comment unclosed"));
  EXPECT_THAT(failure_of("__global__ void k() { printf(\"a); }").what(), HasSubstr("missing closing quote"));
  // Whether this overflows the compiler's stack depends on the limit that the tests run under.
  EXPECT_THAT(failure_of("__global__ void k(int* p) { *p = " + repeated("(", 200'000) + "1; }").what(),
              ::testing::AnyOf(HasSubstr("The compiler crashed"), HasSubstr("expected a \")\"")));
  EXPECT_THAT(failure_of("template <int N> struct S : S<N + 1> {};\n__global__ void k(S<0>) {}").what(),
              HasSubstr("recursion"));
  EXPECT_EQ(failure_of("__global__ void k() {\n" + repeated("1 = 2;\n", 500) + "}").diagnostics.size(), 20U);
}

TEST(CompileSource, JunkAfterAKernelIsHostCode) {
  for (const char* junk : {"(", "{", "}", "a<", "k<<<1,a>>>(a);", "struct a{", "int a=a;", "#define a a a\n", "'"}) {
    EXPECT_THAT(kernels_of(valid_kernel() + "int main() {}\n" + repeated(junk, 20'000)), ElementsAre("k")) << junk;
  }
}

}  // namespace
}  // namespace gridscope::testing
