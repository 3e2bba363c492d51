package io.troupe.samples.kmeans;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Scheduler;
import akka.actor.typed.javadsl.AskPattern;
import akka.japi.function.Function;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.CharConversionException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/** The service's endpoints. They run on the server's own threads, which may wait for an actor. */
final class HttpApi implements HttpHandler {
    private static final int MAX_BODY_BYTES = 4096;
    private static final Duration ASK_TIMEOUT = Duration.ofSeconds(5);
    private static final String RUN_PREFIX = "/runs/";

    private final ActorRef<Runs.Command> runs;
    private final Scheduler scheduler;
    private final PrometheusMeterRegistry meters;

    HttpApi(ActorRef<Runs.Command> runs, Scheduler scheduler, PrometheusMeterRegistry meters) {
        this.runs = runs;
        this.scheduler = scheduler;
        this.meters = meters;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            try {
                route(exchange);
            } catch (CompletionException unanswered) {
                refuse(exchange, 503, "the service did not answer within " + ASK_TIMEOUT.toSeconds() + " s");
            }
        }
    }

    private void route(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String method = path.equals("/runs") ? "POST" : "GET";
        if (!exchange.getRequestMethod().equals(method)) {
            exchange.getResponseHeaders().set("Allow", method);
            refuse(exchange, 405, "use " + method);
        } else if (path.startsWith(RUN_PREFIX)) {
            findRun(exchange, path.substring(RUN_PREFIX.length()));
        } else {
            switch (path) {
                case "/runs" -> startRun(exchange);
                case "/cluster", "/health/live" -> answer(exchange, 200, ask(Runs.Inspect::new));
                case "/health/ready" -> {
                    Runs.Overview overview = ask(Runs.Inspect::new);
                    answer(exchange, overview.ready() ? 200 : 503, overview);
                }
                case "/metrics" ->
                    send(
                            exchange,
                            200,
                            "text/plain; version=0.0.4; charset=utf-8",
                            meters.scrape().getBytes(UTF_8));
                default ->
                    refuse(
                            exchange,
                            404,
                            "the paths are /runs, /runs/ID, /cluster, /health/live, /health/ready and /metrics");
            }
        }
    }

    private void startRun(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            refuse(exchange, 413, "the body is longer than the limit of " + MAX_BODY_BYTES + " bytes");
            return;
        }
        RunSpec spec;
        try {
            spec = Json.readSpec(body);
        } catch (IllegalArgumentException | CharConversionException bad) {
            refuse(exchange, 400, String.valueOf(bad.getMessage()));
            return;
        }
        Runs.Admission admission = ask(replyTo -> new Runs.Start(spec, replyTo));
        if (admission instanceof Runs.Accepted accepted) {
            exchange.getResponseHeaders()
                    .set("Location", RUN_PREFIX + accepted.status().id());
            answer(exchange, 202, accepted.status());
        } else if (admission instanceof Runs.Busy busy) {
            refuse(exchange, 409, "run " + busy.activeId() + " has not finished");
        } else {
            refuse(exchange, 503, "this node is not ready; see /cluster");
        }
    }

    private void findRun(HttpExchange exchange, String id) throws IOException {
        Optional<RunStatus> status = ask(replyTo -> new Runs.Find(id, replyTo));
        if (status.isPresent()) {
            answer(exchange, 200, status.get());
        } else {
            refuse(exchange, 404, "this node took no part in that run, or has forgotten it");
        }
    }

    private <T> T ask(Function<ActorRef<T>, Runs.Command> question) {
        return AskPattern.ask(runs, question, ASK_TIMEOUT, scheduler)
                .toCompletableFuture()
                .join();
    }

    private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
        answer(exchange, status, Map.of("error", why));
    }

    private static void answer(HttpExchange exchange, int status, Object body) throws IOException {
        send(exchange, status, "application/json", Json.write(body));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
