int main(int argc, char **argv)
{
    return reproduce(&the_case, argc, argv);
}
