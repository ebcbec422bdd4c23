from korean_cbow.cli import main

main()
