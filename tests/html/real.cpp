// A real library, with long names and much inlining.
#include <nlohmann/json.hpp>

int main(int argc, char **) {
  std::string text = "[0";
  for (int index = 0; index < 500 * argc; index++)
    text += R"(,{"name":"item","sizes":[1,2.5,3]})";
  return nlohmann::json::accept(text + "]") ? 0 : 1;
}
