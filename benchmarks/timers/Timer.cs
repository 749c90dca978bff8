// Run by ../hosts.py, in a folder of its making: Timer score|predict MEASURES
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using PyFluency;

int[] Integers(string name) => MemoryMarshal.Cast<byte, int>(File.ReadAllBytes(name)).ToArray();
double Now() => Environment.CpuUsage.TotalTime.TotalSeconds;

byte[] text = File.ReadAllBytes("text");
int[] strings = Integers("strings"), starts = Integers("lists");
Responses[] lists = [.. starts.Zip(starts.Skip(1), (first, end) =>
    Enumerable.Range(first, end - first).Aggregate(Responses.Of(), (list, s) => list.Add(text[strings[s]..strings[s + 1]])))];
var batch = new Batch(lists);
using var model = new Model(File.ReadAllBytes("model.pfm"));
model.SetMeasures(args[1]);

void Predict()
{
    foreach (Responses list in lists)
        try { model.Predict([new Visit().List(model.Tasks[0], list)]); }
        catch (FluencyException error) when (error.Status == 31) { } // PF_UNREADABLE_LIST
}

ScoreTable table = null; // As C does, it scores into the same memory each time.
Action action = args[0] == "score" ? () => table = model.ScoreBatch(model.Tasks[0], batch, table) : Predict;
double least = double.PositiveInfinity;
for (int round = 0; round < 3; round++)
{
    double start = Now(), calls = 0;
    do for (double until = 2 * calls + 1; calls < until; calls++) action();
    while (Now() - start < 0.15);
    least = Math.Min(least, (Now() - start) / calls);
}
Console.WriteLine(least);
if (File.Exists("/proc/self/status")) Console.WriteLine(File.ReadAllText("/proc/self/status"));
