# cmake -DOUTPUT=file.cpp -DSTYLES=a.css|b.css -DSCRIPTS=a.js|b.js -P embed.cmake
# Defines what assets.hpp declares.
function(concatenate variable names)
  string(REPLACE "|" ";" names "${names}")
  set(all "")
  foreach(name ${names})
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${name} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "R\"asset(${all})asset\"" PARENT_SCOPE)
endfunction()

concatenate(style "${STYLES}")
concatenate(script "${SCRIPTS}")
file(WRITE ${OUTPUT} "#include \"report/page/assets.hpp\"
const std::string_view clprove::report::kPageStyle = ${style};
const std::string_view clprove::report::kPageScript = ${script};
")
