package kafka

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"errors"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	credentials "github.com/segmentio/kafka-go/protocol/alteruserscramcredentials"

	"flinklab/lab/internal/problem"
)

// scramIterations is the least that Kafka accepts.
const scramIterations = 4096

// SetSCRAM sets a user's password, and returns once every broker accepts it. It needs Kafka 2.7.
func (c *Client) SetSCRAM(ctx context.Context, mechanism, user, password string) error {
	hash, code := scramHash(mechanism)
	salt := []byte(rand.Text())
	salted, err := pbkdf2.Key(hash, password, salt, scramIterations, hash().Size())
	if err != nil {
		return err
	}
	request := &credentials.Request{Upsertions: []credentials.RequestUserScramCredentialsUpsertion{
		{Name: user, Mechanism: code, Iterations: scramIterations, Salt: salt, SaltedPassword: salted},
	}}
	asUser := &dialer{config: Config{TLS: c.config.TLS, Mechanism: mechanism, User: user, Password: password}}
	stored := false
	return retry(ctx, "Kafka to accept the password of "+user, func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, []string{})
		if err != nil {
			return err
		}
		if !stored {
			if err := meta.storeSCRAM(ctx, request); err != nil {
				return err
			}
			stored = true
		}
		return asUser.logInToAll(ctx, meta)
	})
}

func (meta cluster) storeSCRAM(ctx context.Context, request *credentials.Request) error {
	controller, err := meta.controllerAddress()
	if err != nil {
		return err
	}
	return meta.pool.withConnection(ctx, controller, func(conn *connection) error {
		if _, offered := conn.versions[protocol.AlterUserScramCredentials]; !offered {
			return problem.Input("this version of Kafka cannot set SCRAM passwords").Try("Use Kafka 3.5 or later.")
		}
		response, err := roundTrip[*credentials.Response](conn, request)
		if err != nil {
			return err
		}
		if len(response.Results) != 1 {
			return errMalformed
		}
		return brokerError(response.Results[0].ErrorCode, response.Results[0].ErrorMessage)
	})
}

func (d *dialer) logInToAll(ctx context.Context, meta cluster) error {
	for _, address := range meta.addresses {
		conn, err := d.dial(ctx, address)
		switch {
		case errors.Is(err, kafkago.SASLAuthenticationFailed):
			return fmt.Errorf("the broker at %s does not know it yet", address)
		case errors.Is(err, kafkago.UnsupportedSASLMechanism):
			// The password is for another listener, so there is nothing to try it on.
		case err != nil:
			return err
		default:
			conn.close()
		}
	}
	return nil
}
