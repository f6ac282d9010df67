long work(int count);

int main(int argc, char **argv) { return work(1000 * argc) != 499500; }
