using System;
using System.Collections.Generic;
using System.Linq;
using static PyFluency.Native;

namespace PyFluency
{
    /// <summary>
    /// An open model file. Undefined numbers are NaN, and refused calls throw FluencyException.
    /// Threads may share a model, and then take turns; open one each to work in parallel.
    /// </summary>
    public sealed class Model : IDisposable
    {
        static readonly byte[] Blank = new byte[1];
        readonly object turn = new object();
        readonly ModelHandle model;
        readonly WorkHandle work;
        readonly IReadOnlyList<string> features;
        readonly IReadOnlyList<string>[] scoreNames;

        /// <summary>Validates and copies the contents of a .pfm file.</summary>
        public Model(byte[] file)
        {
            int status = pf_model_open(file.Length > 0 ? file : Blank, Size(file.Length), out model);
            if (status == 0) status = pf_workspace_create(model, out work);
            if (status != 0) throw new FluencyException(status, Text(pf_status_message(status)));
            Tasks = Names(PF_TASKS);
            Covariates = Names(PF_COVARIATES);
            Groups = Names(PF_GROUPS);
            features = Names(PF_FEATURES);
            scoreNames = Tasks.Select((_, task) => Names(PF_SCORES, task)).ToArray();
        }

        public IReadOnlyList<string> Tasks { get; }
        public IReadOnlyList<string> Covariates { get; }

        /// <summary>The groups of measures that <see cref="SetMeasures"/> takes.</summary>
        public IReadOnlyList<string> Groups { get; }

        /// <summary>How the model scores and how it was trained, as JSON.</summary>
        public string Card => InTurn(() => Text(pf_model_card(model, out UIntPtr size), size));

        /// <summary>The credits and licences of its lexicons.</summary>
        public string Notices => InTurn(() => Text(pf_model_notices(model, out UIntPtr size), size));

        /// <summary>What a clinician reads for a measure or a caution, or null.</summary>
        public static string Label(string name) => Text(pf_label(Terminated(name)));

        public IReadOnlyList<string> ScoreNames(string task) => scoreNames[Find(task)];

        /// <summary>The group of each of <see cref="ScoreNames"/>.</summary>
        public IReadOnlyList<string> ScoreGroups(string task) => Names(PF_SCORE_GROUPS, Find(task));

        /// <summary>The codes of the languages that a task scores.</summary>
        public IReadOnlyList<string> Languages(string task) => Names(PF_LANGUAGES, Find(task));

        /// <summary>The words of a task's lexicon.</summary>
        public IReadOnlyList<string> Entries(string task) => Names(PF_ENTRIES, Find(task));

        /// <summary>The values that a covariate may take; none if it is a number.</summary>
        public IReadOnlyList<string> Levels(string covariate) =>
            Names(PF_LEVELS, ((IList<string>)Covariates).IndexOf(covariate));

        /// <summary>Whose norms a task has, or null.</summary>
        public string NormsSource(string task) => InTurn(() => Text(pf_norms_source(model, Find(task), out UIntPtr size), size));

        /// <summary>Computes only these groups, such as "counts,clusters". At first, "all".</summary>
        public void SetMeasures(string groups)
        {
            lock (turn) Check(pf_workspace_set_measures(work, Terminated(groups)));
        }

        public Scores Score(string task, Responses list) => InTurn(() =>
        {
            Scores scores = Named(ScoreNames(task), Run(task, list), 0);
            scores.Cautions = Cautions(pf_list_cautions(work));
            return scores;
        });

        /// <summary>The audit trail.</summary>
        public IReadOnlyList<Word> Words(string task, Responses list) => InTurn(() =>
        {
            Run(task, list);
            return Enumerable.Range(0, pf_word_count(work)).Select(i => new Word(work, i)).ToArray();
        });

        /// <summary>
        /// Where the count stands among healthy people; NaN where the norms do not apply. Age and
        /// education are in years. The test's seconds are NaN for the usual length.
        /// </summary>
        public (double ZScore, double Percentile) Norms(
            string task, Responses list, double age, Sex sex, double education, double seconds = double.NaN) => InTurn(() =>
        {
            Run(task, list);
            Check(pf_list_norms(work, age, sex, education, seconds, out double zScore, out double percentile));
            return (zScore, percentile);
        });

        /// <summary>The sums of the counts of a visit's letter tasks. NaN if a letter is missing or unreadable.</summary>
        public Scores Total(IReadOnlyDictionary<string, Responses> letters) => InTurn(() =>
        {
            IReadOnlyList<string> names = Array.Empty<string>();
            Check(pf_total_begin(work));
            foreach (var letter in letters)
            {
                Enter(letter.Key, letter.Value);
                Check(pf_total_add(work));
                names = ScoreNames(letter.Key);
            }
            var sums = new double[names.Count + 1];
            Check(pf_total_score(work, sums, Size(sums.Length)));
            Scores scores = Named(names, sums, 0);
            scores.Cautions = Cautions(pf_list_cautions(work));
            return scores;
        });

        public (double ZScore, double Percentile) TotalNorms(
            IReadOnlyDictionary<string, Responses> letters, double age, Sex sex, double education, double seconds = double.NaN) => InTurn(() =>
        {
            Total(letters);
            Check(pf_list_norms(work, age, sex, education, seconds, out double zScore, out double percentile));
            return (zScore, percentile);
        });

        /// <summary>
        /// Where the count stands among healthy people who began with firstCount; NaN where none apply.
        /// nEarlier counts the earlier tests, and days is the time since the first, or NaN.
        /// </summary>
        public (double ChangeZ, double ReliableDecline) Change(
            string task, Responses list, double firstCount, int nEarlier = 1, double days = double.NaN) => InTurn(() =>
        {
            Run(task, list);
            Check(pf_list_change(work, firstCount, nEarlier, days, out double z, out double decline));
            return (z, decline);
        });

        public (double ChangeZ, double ReliableDecline) TotalChange(
            IReadOnlyDictionary<string, Responses> letters, double firstCount, int nEarlier = 1, double days = double.NaN) => InTurn(() =>
        {
            Total(letters);
            Check(pf_list_change(work, firstCount, nEarlier, days, out double z, out double decline));
            return (z, decline);
        });

        /// <summary>With an earlier result as `into`, its memory is used again, and its scores are replaced.</summary>
        public ScoreTable ScoreBatch(string task, Batch batch, ScoreTable into = null) => InTurn(() =>
        {
            ScoreTable table = into ?? new ScoreTable();
            table.Names = ScoreNames(task);
            table.Found = new int[batch.Count + 1];
            int size = checked(batch.Count * table.Names.Count + 1);
            if (table.Values?.Length != size) table.Values = new double[size];
            int status = pf_score_lists(
                work, Find(task), batch.Input, batch.Text, Size(batch.Text.Length - 1), batch.StringStarts,
                batch.Onsets, Size(batch.StringStarts.Length - 1), batch.ListStarts, Size(batch.Count),
                table.Values, Size(table.Values.Length), table.Found, out UIntPtr done);
            Check(status, $"list {done}: ");
            return table;
        });

        /// <summary>The risk at the last of a person's visits. To explain it takes longer.</summary>
        public Prediction Predict(IReadOnlyList<Visit> visits, bool explain = false) => InTurn(() =>
        {
            int created = pf_person_create(model, visits.Count, out IntPtr person);
            if (created != 0) throw new FluencyException(created, Text(pf_status_message(created)));
            try
            {
                for (int i = 0; i < visits.Count; i++)
                {
                    if (i > 0) Check(person, pf_person_next_visit(person));
                    Fill(person, visits[i]);
                }
                IReadOnlyList<string> explained = explain ? features : Array.Empty<string>();
                var result = new double[PF_TASK_RISKS + Tasks.Count + explained.Count];
                Check(person, pf_predict(person, result, Size(result.Length)));
                return new Prediction
                {
                    Risk = result[PF_RISK],
                    Decision = (Decision)result[PF_DECISION],
                    Cautions = Cautions(pf_person_cautions(person)),
                    TaskRisks = Named(Tasks, result, PF_TASK_RISKS),
                    Contributions = Named(explained, result, PF_TASK_RISKS + Tasks.Count),
                };
            }
            finally
            {
                pf_person_destroy(person);
            }
        });

        /// <summary>Waits for a running call. Later calls throw ObjectDisposedException.</summary>
        public void Dispose()
        {
            lock (turn)
            {
                work.Dispose();
                model.Dispose();
            }
        }

        T InTurn<T>(Func<T> action)
        {
            lock (turn)
            {
                T result = action();
                GC.KeepAlive(this); // The library's strings are in memory that this model's finalizers free.
                return result;
            }
        }

        void Fill(IntPtr person, Visit visit)
        {
            foreach (var list in visit.Lists)
            {
                Enter(list.Key, list.Value);
                Check(person, pf_person_set_list(person, work));
            }
            foreach (var covariate in visit.Covariates)
                Check(person, covariate.Value is double number
                    ? pf_person_set_number(person, Terminated(covariate.Key), number)
                    : pf_person_set_level(person, Terminated(covariate.Key), Terminated((string)covariate.Value)));
        }

        double[] Run(string task, Responses list)
        {
            Enter(task, list);
            var scores = new double[ScoreNames(task).Count];
            Check(pf_list_score(work, scores, Size(scores.Length)));
            return scores;
        }

        void Enter(string task, Responses list)
        {
            Check(pf_list_begin(work, Find(task), list.Input));
            for (int i = 0; i < list.Strings.Count; i++)
            {
                byte[] text = list.Strings[i];
                Check(pf_list_add(work, text.Length > 0 ? text : Blank, Size(text.Length), list.Onsets[i]));
            }
            foreach (Responses.Ruling ruling in list.Rulings)
            {
                int start = list.Start(ruling.String) + ruling.Offset;
                Check(ruling.Size == 0
                    ? pf_list_override(work, ruling.String, ruling.Verdict)
                    : pf_span_override(work, start, start + ruling.Size, ruling.Verdict));
            }
            Check(pf_list_set_valid(work, list.Valid ? 1 : 0));
        }

        int Find(string task)
        {
            int index = ((IList<string>)Tasks).IndexOf(task);
            if (index < 0) lock (turn) Check(pf_list_begin(work, index, PF_RESPONSES), $"{task}: ");
            return index;
        }

        IReadOnlyList<string> Names(int kind, int owner = 0) => InTurn(() => Strings(i => pf_name(model, kind, owner, i)));

        void Check(int status, string place = "")
        {
            if (status != 0) throw new FluencyException(status, place + Text(pf_workspace_message(work, status)));
        }

        static void Check(IntPtr person, int status)
        {
            if (status != 0)
                throw new FluencyException(status, Text(pf_person_message(person, status)), pf_person_cautions(person));
        }

        static Scores Named(IReadOnlyList<string> names, double[] values, int first)
        {
            var named = new Scores();
            for (int i = 0; i < names.Count; i++) named[names[i]] = values[first + i];
            return named;
        }
    }
}
