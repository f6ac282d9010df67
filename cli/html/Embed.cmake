# cmake -DSTYLES=... -DMODULES=... -DOUTPUT=... -P Embed.cmake, run in the page's folder.
#
# Writes a C file that holds the page without its data. Each JavaScript module becomes a data: URL
# in an import map, so the modules import each other as they are written, with no bundler.
foreach(style IN LISTS STYLES)
  file(READ "${style}" text)
  string(APPEND styles "${text}")
endforeach()

foreach(module IN LISTS MODULES)
  file(READ "${module}" text)
  # What would end the URL, the JSON string or the script element. The percent sign goes first.
  foreach(character "%" "#" "\"" "\\" "<" "\n")
    string(HEX "${character}" code)
    string(REPLACE "${character}" "%${code}" text "${text}")
  endforeach()
  string(APPEND imports "${separator}\n\"${module}\": \"data:text/javascript,${text}\"")
  set(separator ",")
endforeach()

file(READ page.html.in page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${OUTPUT}" "const char page_code[] = \"${bytes}\";\n")
