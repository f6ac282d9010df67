// Does nothing, to time start-up and the writing of a profile.
int main(void) { return 0; }
