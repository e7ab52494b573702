from sensownik.cli import main

main()
