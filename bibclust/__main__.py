from bibclust.cli import main

main()
