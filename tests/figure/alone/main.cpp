// tests/CMakeLists.txt says why this program is built. It only has to link.

int main() {}
