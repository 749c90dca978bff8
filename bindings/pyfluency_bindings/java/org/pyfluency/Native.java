package org.pyfluency;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The functions and constants of pyfluency.h. Every buffer is direct. */
final class Native {
    static final int PF_TASKS = 0, PF_SCORES = 1, PF_ENTRIES = 2, PF_COVARIATES = 3;
    static final int PF_LEVELS = 4, PF_FEATURES = 5, PF_GROUPS = 6, PF_SCORE_GROUPS = 7;
    static final int PF_RESPONSES = 0, PF_TRANSCRIPT = 1, PF_WORD_OFFSET = 10, PF_WORD_LANGUAGE = 104;
    static final int PF_LANGUAGES = 8;
    static final int PF_WORD_STRING = 0, PF_WORD_START = 1, PF_WORD_END = 2, PF_WORD_ONSET = 3;
    static final int PF_WORD_SWITCH = 4, PF_WORD_DROP_SWITCH = 5, PF_WORD_DELTA_SWITCH = 6;
    static final int PF_WORD_SLOPE_SWITCH = 7, PF_WORD_ENTRY = 100, PF_WORD_STATUS = 101;
    static final int PF_WORD_REASON = 102, PF_WORD_SUGGESTION = 103, PF_WORD_CLUSTER_START = 8;
    static final int PF_RISK = 0, PF_DECISION = 1, PF_TASK_RISKS = 2;

    static {
        System.loadLibrary("pyfluency_jni");
    }

    private Native() {}

    static native byte[] caution(int cautions, int index);
    static native byte[] label(Buffer name);
    static native int listCautions(long work);
    static native int personCautions(long person);
    static native byte[] personMessage(long person, int status);
    static native byte[] workspaceMessage(long work, int status);
    static native byte[] modelNotices(long model);
    static native int modelOpen(byte[] file, long[] model);
    static native void modelClose(long model);
    static native byte[] modelCard(long model);
    static native byte[] name(long model, int names, int owner, int index);
    static native int workspaceCreate(long model, long[] work);
    static native void workspaceDestroy(long work);
    static native int workspaceSetMeasures(long work, Buffer groups);
    static native int listBegin(long work, int task, int input);
    static native int listAdd(long work, Buffer text, int size, double onset);
    static native int listOverride(long work, int string, int verdict);
    static native int spanOverride(long work, int start, int end, int verdict);
    static native int listSetValid(long work, boolean valid);
    static native int listScore(long work, Buffer scores);
    static native int scoreBatch(long work, int task, int input, Buffer text, Buffer stringStarts,
            Buffer onsets, Buffer listStarts, Buffer scores, Buffer cautions, long[] done);
    static native int wordCount(long work);
    static native double wordNumber(long work, int word, int field);
    static native byte[] wordText(long work, int word, int field);
    static native byte[] wordSubcategory(long work, int word, int index);
    static native byte[] normsSource(long model, int task);
    static native int listNorms(long work, double age, int sex, double education, double duration,
            double[] result);
    static native int listChange(long work, double firstCount, int nEarlier, double days, double[] result);
    static native int totalBegin(long work);
    static native int totalAdd(long work);
    static native int totalScore(long work, Buffer scores);
    static native int personCreate(long model, int maxVisits, long[] person);
    static native void personDestroy(long person);
    static native int personNextVisit(long person);
    static native int personSetList(long person, long work);
    static native int personSetNumber(long person, Buffer covariate, double value);
    static native int personSetLevel(long person, Buffer covariate, Buffer level);
    static native int predict(long person, Buffer result, int capacity);

    static List<String> cautions(int bits) {
        if (bits == 0) return Collections.emptyList();
        List<String> codes = new ArrayList<>();
        for (byte[] code; (code = caution(bits, codes.size())) != null; ) codes.add(text(code));
        return Collections.unmodifiableList(codes);
    }

    static String text(byte[] utf8) {
        return utf8 == null ? null : new String(utf8, StandardCharsets.UTF_8);
    }

    /** Zeroed memory, with a spare byte: an empty buffer may have no address. */
    static ByteBuffer memory(int size) {
        return ByteBuffer.allocateDirect(Math.addExact(size, 1)).order(ByteOrder.nativeOrder());
    }

    static Buffer terminated(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        return memory(utf8.length).put(utf8);
    }
}
