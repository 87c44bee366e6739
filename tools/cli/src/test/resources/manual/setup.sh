# Makes the directory in which ManualTest follows one page, whose name is in $page.
if [ ! -d "$HOME/bin" ]; then
  mkdir "$HOME/bin"
  for tool in bash cat cmp cp cut diff du grep gzip head ls mkdir mv rm sed sort tail tar tee wc; do
    ln -s "$(command -v $tool)" "$HOME/bin"
  done
  ln -s "$JDK/java" "$JDK/javac" "$HOME/bin"
  install "$RESOURCES/millrace" "$HOME/bin"
fi
find "$CHECKOUT" -mindepth 1 -delete
rm -f "$HOME/failed"
: >"$HOME/variables"

mkdir -p examples tools/cli/target
cp "$HOME/bin/millrace" .
cp "$HOME/millrace.jar" tools/cli/target
cp -R "$ROOT/examples/trades.csv" "$ROOT/examples/jvm.flags" "$ROOT/examples/jobs" "$ROOT/examples/calendars" examples
cp examples/trades.csv examples/jobs/quotes.csv .

# What a page takes for granted.
case $page in
  command-line.md)
    gzip -k trades.csv quotes.csv
    ./millrace bars trades.csv --every 1m --dir run/bars
    ;;
  inputs.md)
    gzip <trades.csv >monday.csv.gz
    sed s/2025-01-06/2025-01-07/ trades.csv | gzip >tuesday.csv.gz
    ./millrace bars monday.csv.gz --every 1m --dir run/monday
    ;;
  jobs.md)
    sed 1s/time/ts/ examples/trades.csv >trades.csv
    ;;
esac
