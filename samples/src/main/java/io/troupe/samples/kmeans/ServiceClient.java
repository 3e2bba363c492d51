package io.troupe.samples.kmeans;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Calls one node's HTTP API. */
record ServiceClient(URI node) {
    private static final int TIMEOUT_MILLIS = 30_000;

    record Answer(int status, String body) {
        <T> T as(Class<T> type) {
            if (status >= HttpURLConnection.HTTP_BAD_REQUEST) {
                throw new IllegalStateException("the service answered " + status + ": " + body);
            }
            return Json.read(body.getBytes(UTF_8), type);
        }
    }

    Runs.Overview overview() {
        return get("/cluster").as(Runs.Overview.class);
    }

    RunStatus start(RunSpec spec) {
        return post("/runs", new String(Json.write(spec), UTF_8)).as(RunStatus.class);
    }

    RunStatus run(String id) {
        return get("/runs/" + id).as(RunStatus.class);
    }

    Answer get(String path) {
        return call("GET", path, "");
    }

    Answer post(String path, String body) {
        return call("POST", path, body);
    }

    private Answer call(String method, String path, String body) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) node.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestMethod(method);
            if (method.equals("POST")) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(body.getBytes(UTF_8));
            }
            int status = connection.getResponseCode();
            try (InputStream answer = status < HttpURLConnection.HTTP_BAD_REQUEST
                    ? connection.getInputStream()
                    : connection.getErrorStream()) {
                return new Answer(status, new String(answer.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
