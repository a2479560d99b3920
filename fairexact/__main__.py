from fairexact.cli import main

main()
