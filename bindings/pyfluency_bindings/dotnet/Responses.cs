using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace PyFluency
{
    /// <summary>An examiner's ruling. Distinct is correct, though it looks like a repetition.</summary>
    public enum Verdict { None = 0, Correct = 1, Repetition = 2, Intrusion = 3, Distinct = 5, Ignored = 6, Aside = 7, NoAside = 8 }

    /// <summary>What one person said in one test.</summary>
    public sealed class Responses
    {
        /// <summary>On Size bytes from Offset in a string, or on all of it if Size is 0.</summary>
        internal sealed class Ruling
        {
            internal int String, Offset, Size;
            internal Verdict Verdict;
        }

        internal readonly int Input;
        internal readonly List<byte[]> Strings = new List<byte[]>();
        internal readonly List<double> Onsets = new List<double>();
        internal readonly List<Ruling> Rulings = new List<Ruling>();

        Responses(int input, string[] texts)
        {
            Input = input;
            foreach (string text in texts) Add(text);
        }

        /// <summary>If false, the test gets the caution "not_valid" and no scores or risk.</summary>
        public bool Valid { get; set; } = true;

        /// <summary>Each string is one response.</summary>
        public static Responses Of(params string[] responses) => new Responses(Native.PF_RESPONSES, responses);

        /// <summary>Running text: a string may hold many responses, or part of one.</summary>
        public static Responses Transcript(params string[] texts) => new Responses(Native.PF_TRANSCRIPT, texts);

        /// <summary>Adds a string begun this many seconds into the test. Null is a blank.</summary>
        public Responses Add(string text, double onset = double.NaN) => Add(Encoding.UTF8.GetBytes(text ?? ""), onset);

        public Responses Add(byte[] utf8, double onset = double.NaN)
        {
            Strings.Add((byte[])utf8.Clone());
            Onsets.Add(onset);
            return this;
        }

        /// <summary>Rules on the string at an index, counted from 0.</summary>
        public Responses Override(int index, Verdict verdict) => Override(index, 0, 0, verdict);

        /// <summary>Rules on one of <see cref="Model.Words"/>, unless an edit has moved it.</summary>
        public Responses Override(Word word, Verdict verdict)
        {
            byte[] span = Strings.Skip(word.String).SelectMany(text => text).Skip(word.Offset).Take(word.Size).ToArray();
            if (Encoding.UTF8.GetString(span) != word.Response)
                throw new ArgumentException($"{word.Response} has moved. Read the words again.");
            return Override(word.String, word.Offset, word.Size, verdict);
        }

        /// <summary>Rules on the words in some bytes of a string.</summary>
        public Responses Override(int index, int offset, int size, Verdict verdict)
        {
            Rulings.Add(new Ruling { String = index, Offset = offset, Size = size, Verdict = verdict });
            return this;
        }

        /// <summary>Corrects a string. It keeps its onset, and loses its rulings.</summary>
        public Responses Replace(int index, string text)
        {
            Rulings.RemoveAll(ruling => ruling.String == index
                || ruling.String < index && Start(ruling.String) + ruling.Offset + ruling.Size > Start(index));
            Strings[index] = Encoding.UTF8.GetBytes(text ?? "");
            return this;
        }

        /// <summary>Removes a string. The later ones keep their rulings.</summary>
        public Responses Remove(int index)
        {
            Replace(index, "").Strings.RemoveAt(index);
            Onsets.RemoveAt(index);
            foreach (Ruling ruling in Rulings.Where(ruling => ruling.String > index)) ruling.String--;
            return this;
        }

        internal int Start(int index) => Strings.Take(index).Sum(text => text.Length);
    }

    /// <summary>Many lists, packed once so that one call scores them all.</summary>
    public sealed class Batch
    {
        internal readonly int Input;
        internal readonly byte[] Text;
        internal readonly int[] StringStarts, ListStarts;
        internal readonly double[] Onsets;

        /// <summary>The lists are all transcripts or all not, and carry no rulings.</summary>
        public Batch(IEnumerable<Responses> lists)
        {
            Responses[] all = lists.ToArray();
            Input = all.Length == 0 ? Native.PF_RESPONSES : all[0].Input;
            if (all.Any(list => list.Input != Input || list.Rulings.Count > 0 || !list.Valid))
                throw new ArgumentException("A batch takes one kind of list, without rulings.");
            // Some runtimes pass an empty array as a null pointer, so each has a spare item.
            Text = new byte[all.Sum(list => list.Strings.Sum(text => text.Length)) + 1];
            StringStarts = new int[all.Sum(list => list.Strings.Count) + 1];
            Onsets = new double[StringStarts.Length];
            ListStarts = new int[all.Length + 1];
            for (int k = 0, s = 0; k < all.Length; ListStarts[++k] = s)
            {
                all[k].Onsets.CopyTo(Onsets, s);
                foreach (byte[] text in all[k].Strings)
                {
                    text.CopyTo(Text, StringStarts[s]);
                    StringStarts[s + 1] = StringStarts[s++] + text.Length;
                }
            }
            if (all.All(list => list.Onsets.All(double.IsNaN))) Onsets = null;
        }

        public int Count => ListStarts.Length - 1;
    }

    /// <summary>The lists and covariates of one visit.</summary>
    public sealed class Visit
    {
        internal readonly Dictionary<string, Responses> Lists = new Dictionary<string, Responses>();
        internal readonly Dictionary<string, object> Covariates = new Dictionary<string, object>();

        public Visit List(string task, Responses responses) { Lists[task] = responses; return this; }
        public Visit Covariate(string name, double value) { Covariates[name] = value; return this; }
        public Visit Covariate(string name, string level) { Covariates[name] = level ?? ""; return this; }
    }
}
