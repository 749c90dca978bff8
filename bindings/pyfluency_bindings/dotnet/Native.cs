using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace PyFluency
{
    sealed class ModelHandle : SafeHandle
    {
        public ModelHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() { Native.pf_model_close(handle); return true; }
    }

    sealed class WorkHandle : SafeHandle
    {
        public WorkHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() { Native.pf_workspace_destroy(handle); return true; }
    }

    /// <summary>The functions and constants of pyfluency.h.</summary>
    static class Native
    {
#if PYFLUENCY_STATIC || (UNITY_IOS && !UNITY_EDITOR)
        const string Library = "__Internal";
#else
        const string Library = "pyfluency";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        internal const int PF_TASKS = 0, PF_SCORES = 1, PF_ENTRIES = 2, PF_COVARIATES = 3, PF_LEVELS = 4;
        internal const int PF_FEATURES = 5, PF_GROUPS = 6, PF_SCORE_GROUPS = 7, PF_LANGUAGES = 8, PF_WORD_LANGUAGE = 104;
        internal const int PF_RESPONSES = 0, PF_TRANSCRIPT = 1;
        internal const int PF_WORD_STRING = 0, PF_WORD_START = 1, PF_WORD_END = 2, PF_WORD_ONSET = 3;
        internal const int PF_WORD_SWITCH = 4, PF_WORD_DROP_SWITCH = 5, PF_WORD_DELTA_SWITCH = 6;
        internal const int PF_WORD_SLOPE_SWITCH = 7, PF_WORD_CLUSTER_START = 8, PF_WORD_OFFSET = 10;
        internal const int PF_WORD_ENTRY = 100, PF_WORD_STATUS = 101, PF_WORD_REASON = 102;
        internal const int PF_WORD_SUGGESTION = 103, PF_RISK = 0, PF_DECISION = 1, PF_TASK_RISKS = 2;

        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_model_open(byte[] bytes, UIntPtr size, out ModelHandle model);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void pf_model_close(IntPtr model);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_model_card(ModelHandle model, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_model_notices(ModelHandle model, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_name(ModelHandle model, int names, int owner, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_status_message(int status);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_label(byte[] name);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_caution(int cautions, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_workspace_create(ModelHandle model, out WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void pf_workspace_destroy(IntPtr work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_workspace_message(WorkHandle work, int status);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_workspace_set_measures(WorkHandle work, byte[] groups);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_begin(WorkHandle work, int task, int input);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_add(WorkHandle work, byte[] text, UIntPtr size, double onset);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_override(WorkHandle work, int index, Verdict verdict);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_span_override(WorkHandle work, int start, int end, Verdict verdict);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_set_valid(WorkHandle work, int valid);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_list_text(WorkHandle work, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_score(WorkHandle work, [Out] double[] scores, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_cautions(WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_score_lists(WorkHandle work, int task, int input, byte[] text, UIntPtr textSize,
            int[] stringStarts, double[] onsets, UIntPtr nStrings, int[] listStarts, UIntPtr nLists,
            [Out] double[] scores, UIntPtr capacity, [Out] int[] cautions, out UIntPtr done);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_word_count(WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern double pf_word_number(WorkHandle work, int word, int field);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_word_text(WorkHandle work, int word, int field);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_word_subcategory(WorkHandle work, int word, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_norms_source(ModelHandle model, int task, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_norms(WorkHandle work, double age, Sex sex, double education, double duration,
            out double zScore, out double percentile);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_list_change(WorkHandle work, double firstCount, int nEarlier, double days,
            out double changeZ, out double reliableDecline);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_total_begin(WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_total_add(WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_total_score(WorkHandle work, [Out] double[] scores, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_create(ModelHandle model, int maxVisits, out IntPtr person);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void pf_person_destroy(IntPtr person);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr pf_person_message(IntPtr person, int status);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_next_visit(IntPtr person);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_set_list(IntPtr person, WorkHandle work);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_set_number(IntPtr person, byte[] covariate, double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_set_level(IntPtr person, byte[] covariate, byte[] level);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_predict(IntPtr person, [Out] double[] result, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int pf_person_cautions(IntPtr person);

        internal static UIntPtr Size(int count) => (UIntPtr)(uint)count;

        internal static byte[] Terminated(string text) => Encoding.UTF8.GetBytes(text + "\0");

        internal static string Text(IntPtr text, UIntPtr size)
        {
            if (text == IntPtr.Zero) return null;
            var bytes = new byte[(int)size];
            Marshal.Copy(text, bytes, 0, bytes.Length);
            return Encoding.UTF8.GetString(bytes);
        }

        internal static string Text(IntPtr text)
        {
            int size = 0;
            while (text != IntPtr.Zero && Marshal.ReadByte(text, size) != 0) size++;
            return Text(text, Size(size));
        }

        internal static IReadOnlyList<string> Strings(Func<int, IntPtr> at)
        {
            var strings = new List<string>();
            for (string text; (text = Text(at(strings.Count))) != null;) strings.Add(text);
            return strings.AsReadOnly();
        }

        internal static IReadOnlyList<string> Cautions(int bits) =>
            bits == 0 ? Array.Empty<string>() : Strings(i => pf_caution(bits, i));
    }
}
