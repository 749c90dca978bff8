// Answers the requests of ../protocol.py.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using PyFluency;

var input = new Queue<string>(Console.In.ReadToEnd().Split(' ', StringSplitOptions.RemoveEmptyEntries));
Model model = null;
string task = null;

double Number() => double.Parse(input.Dequeue());
int Whole() => (int)Number();
byte[] Bytes() => Convert.FromHexString(input.Dequeue()[1..]);
string Text() => Encoding.UTF8.GetString(Bytes());
List<T> Repeat<T>(Func<T> read) => Enumerable.Range(0, Whole()).Select(_ => read()).ToList();
string Joined(IEnumerable<string> cautions) => string.Join(";", cautions);

Responses List()
{
    task = Text();
    Responses list = Whole() == 1 ? Responses.Transcript() : Responses.Of();
    // The edits leave the list as it was asked for.
    list.Add("spare", 0).Override(0, Verdict.Aside).Valid = Whole() == 1;
    for (int i = 1, n = Whole(); i <= n; i++)
    {
        byte[] utf8 = Bytes();
        if (System.Text.Unicode.Utf8.IsValid(utf8))
            list.Add("x", Number()).Override(i, Verdict.Intrusion).Replace(i, Encoding.UTF8.GetString(utf8));
        else list.Add(utf8, Number());
        if ((Verdict)Whole() is var verdict and not Verdict.None) list.Override(i, verdict);
    }
    list.Remove(0);
    Repeat(() => list.Override(Whole(), Whole(), Whole(), (Verdict)Whole()));
    return list;
}

Visit ReadVisit()
{
    var visit = new Visit();
    Repeat(() => List() is var list ? visit.List(task, list) : null);
    Repeat(() => Text() is var name && Whole() == 1 ? visit.Covariate(name, Text()) : visit.Covariate(name, Number()));
    return visit;
}

List<object> Answer(string kind)
{
    if (kind == "open")
    {
        model?.Dispose();
        model?.Dispose();
        try
        {
            if (model?.Card != null) throw new InvalidOperationException("a closed model answered");
        }
        catch (ObjectDisposedException) { }
        model = new Model(File.ReadAllBytes(Text()));
        return [];
    }
    if (kind == "batch")
    {
        task = Text();
        var batch = new Batch(Repeat(List));
        ScoreTable table = model.ScoreBatch(task, batch);
        return [.. Enumerable.Range(0, table.Count).SelectMany(k =>
            table.Names.Select(name => (object)table[k, name]).Append(Joined(table.Cautions(k))))];
    }
    if (kind is "predict" or "risk")
    {
        Prediction found = model.Predict(Repeat(ReadVisit), kind == "predict");
        return [found.Risk, (int)found.Decision, Joined(found.Cautions), .. found.TaskRisks.Values, .. found.Contributions.Values];
    }
    if (kind == "total")
    {
        var letters = Repeat(() => List() is var own ? (task, own) : default).ToDictionary();
        var (z, place) = model.TotalNorms(letters, Number(), (Sex)Whole(), Number());
        Scores total = model.Total(letters);
        return [total["n_correct"], total["n_repetitions"], z, place];
    }
    Responses list = List();
    if (kind == "change")
    {
        var (changeZ, decline) = model.Change(task, list, Number(), Whole(), Number());
        return [changeZ, decline];
    }
    if (kind == "norms")
    {
        var (zScore, percentile) = model.Norms(task, list, Number(), (Sex)Whole(), Number(), Number());
        return [zScore, percentile];
    }
    Scores scores = model.Score(task, list);
    return [.. scores.Values, Joined(scores.Cautions), .. model.Words(task, list).SelectMany(w => new object[] {
        w.Entry, w.Status, w.Reason, w.Suggestion, w.Language, string.Join("; ", w.Subcategories),
        w.Onset, w.Switch, w.DropSwitch, w.DeltaSwitch, w.SlopeSwitch, w.ClusterStart })];
}

while (input.Count > 0)
{
    try
    {
        Console.WriteLine(string.Join(" ", Answer(input.Dequeue()).Prepend(0).Select(value =>
            value is string text ? "x" + Convert.ToHexString(Encoding.UTF8.GetBytes(text)) : value ?? "-")));
    }
    catch (FluencyException error)
    {
        Console.WriteLine(error.Status);
    }
}
