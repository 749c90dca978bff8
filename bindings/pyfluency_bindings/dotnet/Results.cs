using System;
using System.Collections.Generic;
using static PyFluency.Native;

namespace PyFluency
{
    public enum Sex { Male = 0, Female = 1, Unknown = 2 }

    public enum Decision { Negative = 0, Positive = 1, Uncertain = 2 }

    /// <summary>A call that the library refused.</summary>
    public sealed class FluencyException : Exception
    {
        internal FluencyException(int status, string message, int cautions = 0) : base(message)
        {
            Status = status;
            Cautions = Native.Cautions(cautions);
        }

        /// <summary>A pf_status of pyfluency.h.</summary>
        public int Status { get; }

        /// <summary>Those of a visit that gets no risk.</summary>
        public IReadOnlyList<string> Cautions { get; }
    }

    /// <summary>A list's scores by name.</summary>
    public sealed class Scores : Dictionary<string, double>
    {
        /// <summary>Codes such as "not_given". Show them with the numbers; <see cref="Model.Label"/> words them.</summary>
        public IReadOnlyList<string> Cautions { get; internal set; }
    }

    /// <summary>The scores of a batch: a row for each list, and a column for each of Names.</summary>
    public sealed class ScoreTable
    {
        internal double[] Values;
        internal int[] Found;

        public IReadOnlyList<string> Names { get; internal set; }
        public int Count => Found.Length - 1;
        public double this[int list, int column] => Values[Within(list, Count) * Names.Count + Within(column, Names.Count)];
        public double this[int list, string name] => this[list, ((IList<string>)Names).IndexOf(name)];
        public IReadOnlyList<string> Cautions(int list) => Native.Cautions(Found[Within(list, Count)]);

        static int Within(int index, int count) =>
            0 <= index && index < count ? index : throw new ArgumentOutOfRangeException(nameof(index), "There is no such list or score.");
    }

    public sealed class Prediction
    {
        public double Risk { get; internal set; }
        public Decision Decision { get; internal set; }
        public IReadOnlyList<string> Cautions { get; internal set; }
        public IReadOnlyDictionary<string, double> TaskRisks { get; internal set; }

        /// <summary>In log-odds. Empty unless asked for.</summary>
        public IReadOnlyDictionary<string, double> Contributions { get; internal set; }
    }

    /// <summary>What became of one response. Text is null, and a number NaN, where there is none.</summary>
    public sealed class Word
    {
        /// <summary>The index of the string in which it starts; where in that, and its length, in bytes of UTF-8.</summary>
        public readonly int String, Offset, Size;
        /// <summary>As typed, and as the lexicon has it.</summary>
        public readonly string Response, Entry;
        /// <summary>"correct", "repetition", "intrusion", "unrecognized" or "aside".</summary>
        public readonly string Status;
        /// <summary>Why it was not taken as typed, and a word spelled like an unrecognized response.</summary>
        public readonly string Reason, Suggestion;
        /// <summary>Its code. In a list with the caution "other_language", that of the language that it reads as.</summary>
        public readonly string Language;
        public readonly IReadOnlyList<string> Subcategories;
        public readonly double Onset;
        /// <summary>1 where a cluster starts and 0 where one goes on, by each rule.</summary>
        public readonly double Switch, DropSwitch, DeltaSwitch, SlopeSwitch;
        /// <summary>The index of the word that starts its cluster. Troyer's clusters overlap.</summary>
        public readonly double ClusterStart;

        internal Word(WorkHandle work, int i)
        {
            double Number(int field) => pf_word_number(work, i, field);
            int start = (int)Number(PF_WORD_START);
            String = (int)Number(PF_WORD_STRING);
            Offset = (int)Number(PF_WORD_OFFSET);
            Size = (int)Number(PF_WORD_END) - start;
            Response = Text(pf_list_text(work, out _) + start, Native.Size(Size));
            Entry = Text(pf_word_text(work, i, PF_WORD_ENTRY));
            Status = Text(pf_word_text(work, i, PF_WORD_STATUS));
            Reason = Text(pf_word_text(work, i, PF_WORD_REASON));
            Suggestion = Text(pf_word_text(work, i, PF_WORD_SUGGESTION));
            Language = Text(pf_word_text(work, i, PF_WORD_LANGUAGE));
            Subcategories = Strings(k => pf_word_subcategory(work, i, k));
            Onset = Number(PF_WORD_ONSET);
            Switch = Number(PF_WORD_SWITCH);
            DropSwitch = Number(PF_WORD_DROP_SWITCH);
            DeltaSwitch = Number(PF_WORD_DELTA_SWITCH);
            SlopeSwitch = Number(PF_WORD_SLOPE_SWITCH);
            ClusterStart = Number(PF_WORD_CLUSTER_START);
        }
    }
}
