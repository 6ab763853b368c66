from auctive.cli import main

main()
