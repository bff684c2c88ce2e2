#include <gmock/gmock.h>

#include "models/base/format.hpp"
#include "sim/build/rtl.hpp"
#include "sim/build/strings.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;

class FileList : public InFolder {
 protected:
  FileList() {
    std::filesystem::create_directories(folder / "sub/inc");
    for (const char* file : {"a.v", "b c.v", "sub/d.sv"}) create(file, "");
  }

  Rtl read(std::string_view text) {
    Rtl rtl;
    rtl.add_source(create("list.f", text));
    return rtl;
  }
};

TEST_F(FileList, PathsStartAtTheListThatNamesThem) {
  create("sub/inner.f", "d.sv +incdir+inc+.\n-f ../list.f\n");
  const Rtl rtl = read("a.v\n-F sub/inner.f\n");
  EXPECT_THAT(rtl.files, ElementsAre(folder / "a.v", folder / "sub/d.sv"));
  EXPECT_THAT(rtl.search_folders(), ElementsAre(folder / "sub/inc", folder / "sub/"));
  EXPECT_THAT(rtl.lists, ElementsAre(folder / "list.f", folder / "sub/inner.f"));
}

TEST_F(FileList, IsReadAsPeopleAndWindowsWriteIt) {
  setenv("UBFT_TEST_ROOT", folder.c_str(), 1);
  for (const char* text :
       {"\xef\xbb\xbf// sources\r\na.v \r\nb c.v\r\nsub\\d.sv", "# sources\ra.v\rb c.v\rsub/d.sv",
        "# sources\n/* no.v\nno.v */ a.v \\\n \"b c.v\" sub//d.sv // no.v\na.v\n",
        "$UBFT_TEST_ROOT/a.v\n\"${UBFT_TEST_ROOT}/b c.v\"\n-v $(UBFT_TEST_ROOT)/sub/d.sv\n"}) {
    EXPECT_THAT(read(text).files,
                ElementsAre(folder / "a.v", folder / "b c.v", folder / "sub/d.sv"))
        << text;
  }
}

TEST_F(FileList, OtherOptionsGoToVerilator) {
  const Rtl rtl = read("+define+A=1+B=\"x y\"\n--unroll-count 9 -sv a.v\n");
  EXPECT_THAT(rtl.options, ElementsAre("+define+A=1+B=\"x y\"", "--unroll-count", "9", "-sv"));
  EXPECT_THAT(rtl.files, ElementsAre(folder / "a.v"));
}

TEST_F(FileList, AMistakeGetsItsLine) {
  create("sub/inner.f", "\n\na.v\n");
  std::string report;
  for (const std::string_view text : std::initializer_list<std::string_view>{"/*\n*/\nno.v",
                                                                             "+incdir+no",
                                                                             "-f sub/inner.f",
                                                                             "-y",
                                                                             "sub",
                                                                             "$UBFT_NOT_SET/a.v",
                                                                             {"a\0.\0v\0", 6}}) {
    report += without(folder / "", complaint([&] { read(text); })) + '\n';
  }
  expect_golden("bad_lists.txt", report);
}

}  // namespace
}  // namespace ubft
